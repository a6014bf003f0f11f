"""The one error that users see."""


class InputError(ValueError):
    """Something a user can put right. The message is plain text, with the cause and the remedy."""
