"""Expected failures. Each message is one line that gives the cause and the cure."""


class ForereadError(Exception):
    """Something that the user can put right."""


class NotFoundError(ForereadError):
    """No such reader, paper, concept, import or source."""


class InvalidValueError(ForereadError):
    """A setting or an argument outside its range."""
