"""JupyterLab, with this package's server extension however the package was installed."""

from typing import Any

from jupyterlab.labapp import LabApp

from bayesinv.cli import _server


def _steady_indicator(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """Keep the kernel's indicator still as a slider moves, since repainting it delays the picture.

    Only the page is told. The server must still count a move as a sign that the kernel is in use.
    """
    untracked = [*page.get("untracked_message_types", ()), "comm_msg"]
    return page | {"untracked_message_types": untracked}


class Lab(LabApp):
    @classmethod
    def get_extension_package(cls) -> str:
        return "jupyterlab"

    @classmethod
    def make_serverapp(cls, **settings: Any) -> Any:
        settings["jpserver_extensions"][_server.__name__] = True
        return super().make_serverapp(
            tornado_settings={"page_config_hook": _steady_indicator}, **settings
        )
