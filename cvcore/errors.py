"""The one error that users see."""


class InputError(ValueError):
    """Something a user can put right. The message is plain text, with the cause and the remedy."""


def check_made_by(maker: str, kind: type, value: object) -> None:
    """For a public function that is handed the wrong kind of thing."""
    if not isinstance(value, kind):
        raise InputError(f"What {maker} returns is needed here, not a {type(value).__name__}. Call {maker} first.")
