"""What every service shares: endpoints, channels, listeners and the runner."""
