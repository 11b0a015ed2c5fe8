"""A Jupyter server extension that saves each explorer as its still.

A saved widget outlives its kernel, and would reopen as "model not found".
"""

from typing import Any


def keep_stills(model: dict[str, Any], **_: object) -> None:
    """Drop the widget from each output that this package has marked, and from no other."""
    if model.get("type") == "notebook":
        for cell in (model.get("content") or {}).get("cells", []):
            for output in cell.get("outputs", []):
                if "bayesinv" in output.get("metadata", {}):
                    output["data"].pop("application/vnd.jupyter.widget-view+json", None)


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
