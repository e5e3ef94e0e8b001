"""The two prompts of Bongini et al. (2022), word for word."""


def general_prompt(title: str) -> str:
    return f"Describe and Contextualize the painting {title}"


def question_prompt(title: str, question: str) -> str:
    return f"Painting {title} {question}"
