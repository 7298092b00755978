"""The weight of each cue, as a linear function of a keyword's traits. `cues.py` defines both.

`python -m benchmarks.calibrating` fits them. Run it after changing a cue or a trait.
"""

COEFFICIENTS = {
    "likeness": {
        "one": 1.53,
        "scarcity": -0.32,
        "exclusive": 2.41,
        "coherence": 0.64,
        "misnamed": 0.64,
        "peak": -0.4,
        "name_frequency": 0.2,
    },
    "cosine": {"one": 0.13, "scarcity": 0.28, "misnamed": 1.19, "exclusive": -0.01},
    "name": {"one": 1.03, "name_on_examples": 0.28, "exclusive": -0.21},
    "name_rank": {"one": 1.64, "scarcity": 0.3},
    "constant": {
        "one": -0.05,
        "scarcity": -1.39,
        "exclusive": 0.24,
        "rivals": -2.9,
        "coverage": 0.9,
        "coherence": -0.85,
        "recruited": -1.11,
        "peak": -0.34,
        "typical": -0.96,
        "agreement": -0.64,
        "misnamed": -0.77,
        "name_on_examples": -1.29,
        "name_mean": 0.01,
        "name_spread": 0.79,
        "name_peak": -0.74,
        "name_frequency": 1.46,
        "uniform": 1.28,
    },
}
