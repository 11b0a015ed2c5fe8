"""JupyterLab, with this package's server extension however the package was installed."""

from typing import Any

from jupyterlab.labapp import LabApp

from bayesinv.cli import _server


class Lab(LabApp):
    @classmethod
    def get_extension_package(cls) -> str:
        return "jupyterlab"

    @classmethod
    def make_serverapp(cls, **settings: Any) -> Any:
        settings["jpserver_extensions"][_server.__name__] = True
        return super().make_serverapp(**settings)
