"""All use of Streamlit's internals. They can change in any release, so requirements.txt caps its minor version."""

import logging
from typing import TypeAlias

from click import ClickException
from streamlit import config, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web import cli

Container: TypeAlias = DeltaGenerator
"""What `st.container`, `st.empty` and `st.columns` return."""

_LATE_TICK = "The fragment with id %s does not exist anymore"


def run_command(arguments: list[str]) -> str:
    """Run the `streamlit` command in this process. Return what is wrong with the arguments, if anything."""
    try:
        cli.main(arguments, prog_name="streamlit", standalone_mode=False)
    except ClickException as error:
        return f"{' '.join(error.format_message().split())} `streamlit run --help` lists Streamlit's options."
    return ""


def is_told_headless() -> bool:
    """Return whether the user asked for no browser. Streamlit also assumes that wherever Linux has no display."""
    return config.is_manually_set("server.headless") and config.get_option("server.headless")


def silence_late_ticks() -> None:
    """A browser asks for progress on a timer, so its last request can cross the finished page. That is no fault."""
    logging.getLogger("streamlit.runtime.app_session").addFilter(lambda record: _LATE_TICK not in str(record.msg))


def is_running() -> bool:
    """Return whether Streamlit, and not plain Python, is running the script."""
    return runtime.exists()


def session_id() -> str:
    return _context().session_id


def is_history_navigation() -> bool:
    """Return whether the browser's Back or Forward started this run."""
    return _context().is_history_navigation


def is_connected(session: str) -> bool:
    return runtime.exists() and bool(runtime.get_instance().is_active_session(session))


def close_session(session: str) -> None:
    """Free all that Streamlit holds for a session. Call it only on the server's event loop."""
    runtime.get_instance().close_session(session)


def forget_upload(file: UploadedFile) -> None:
    """Free Streamlit's copy of a file, which it would keep until the visitor leaves."""
    if isinstance(files := _context().uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(session_id(), file.file_id)


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context is not None, "only a page's own thread may call this"
    return context
