"""How metrics are named for people."""

METRICS = {
    "future_map": "Future MAP",
    "future_recall": "Future recall",
    "ndcg": "nDCG@10",
    "forecast_precision": "Forecast precision",
    "forecast_precision_two_papers": "… entered with 2+ papers",
    "calibration_error": "Calibration error",
}
LIST_METRICS = tuple(METRICS)[:3]
FORECAST_METRICS = tuple(METRICS)[3:]
