"""Metrics that every call reports. Labels come from the protos, never from a request."""

from prometheus_client import Counter, Gauge, Histogram

CALLS = Counter("vasari_calls", "Finished calls, by gRPC status.", ["service", "method", "code"])
IN_FLIGHT = Gauge("vasari_calls_in_flight", "Calls running or waiting.", ["service", "method"])
DURATION = Histogram(
    "vasari_call_duration_seconds",
    "Time from admission to the end of a call.",
    ["service", "method"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120),
)
