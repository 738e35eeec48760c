"""Does the model beat the simple rule, by how much money, and how sure is that?

    import bookstore_lab as lab
    lab.evaluate(labels, scores, false_alarm_cost=3, miss_cost=40)

docs/python.md describes each name.
"""

from importlib import import_module
from typing import Any

# Loaded on first use, so that `bookstore-lab --help` imports no scientific library.
_HOMES = {
    "api.experiments": "cancel replicate topics",
    "api.evaluating": "evaluate",
    "api.using": "predict save to_frame to_html",
    "data.customer_kfold": "CustomerKFold",
    "data.history": "add_history",
    "data.splits": "split_by_customer",
    "errors": "InputError",
    "models.pipelines": "logistic_pipeline topics_pipeline trees_pipeline",
    "models.text.transformers": "QuickTfidf SentenceEmbedder",
    "render.as_json": "to_dict",
    "render.figures.curves": "plot_calibration plot_precision_recall plot_roc",
    "render.figures.gain": "plot_gain",
    "render.figures.matrices": "plot_confusion",
    "render.figures.routing": "plot_routing",
    "render.figures.scores": "plot_scores plot_sigmoid",
    "render.figures.thresholds": "plot_cost plot_precision_recall_by_threshold",
    "results": "BinaryResult ClassesResult Predictions Replication",
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
