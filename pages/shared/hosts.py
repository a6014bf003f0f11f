"""Where the server is reached, and by whom, as its options say."""

from fnmatch import fnmatch

import streamlit as st

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
EVERY_INTERFACE = {"0.0.0.0", "::", "", None}


def served_address() -> str:
    """Return the URL that reaches this server, under a name that it answers to."""
    bound, public = st.get_option("server.address"), st.get_option("browser.serverAddress")
    allowed = st.get_option("server.allowedHosts") or ["*"]
    direct = ["localhost", "127.0.0.1"] if bound in {*EVERY_INTERFACE, "127.0.0.1"} else [bound]
    names = ([public] if public != "localhost" else []) + direct + [name for name in allowed if "*" not in name]
    host = next((name for name in names if any(fnmatch(name, each) for each in allowed)), names[0])
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    port, path = st.get_option("browser.serverPort"), st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/{path}".removesuffix("/")


def is_private() -> bool:
    """Return whether no option lets in a visitor from another machine, directly or through a proxy."""
    allowed = st.get_option("server.allowedHosts") or ["*"]
    names = {st.get_option("server.address"), st.get_option("browser.serverAddress"), *allowed}
    other_origins = st.get_option("server.corsAllowedOrigins") or not st.get_option("server.enableCORS")
    return names <= LOOPBACK and not other_origins
