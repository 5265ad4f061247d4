class GpureadyError(Exception):
    """The run could not be made. The message is one sentence: the cause and the next step."""
