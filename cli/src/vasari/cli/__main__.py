from vasari.cli.main import main

main()
