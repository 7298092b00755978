"""The weight of each cue, as a linear function of a keyword's traits. `cues.py` defines both.

`python -m benchmarks.calibrating` fits them. Run it after changing a cue or a trait.
"""

COEFFICIENTS = {
    "likeness": {
        "one": 1.47,
        "scarcity": -0.28,
        "exclusive": 2.45,
        "coherence": 0.67,
        "misnamed": 0.57,
        "peak": -0.39,
        "name_frequency": 0.19,
    },
    "cosine": {"one": 0.01, "scarcity": 0.36, "misnamed": 0.99, "exclusive": -0.03},
    "name": {"one": 1.14, "name_on_examples": 0.23, "exclusive": -0.17},
    "name_rank": {"one": 1.84, "scarcity": 0.08},
    "constant": {
        "one": 0.31,
        "scarcity": -1.5,
        "exclusive": 0.26,
        "rivals": -3.01,
        "coverage": 0.82,
        "coherence": -1.03,
        "recruited": -1.09,
        "peak": -0.26,
        "typical": -0.86,
        "agreement": -0.78,
        "misnamed": -0.32,
        "name_on_examples": -1.1,
        "name_mean": 0.09,
        "name_spread": 0.54,
        "name_peak": -0.74,
        "name_frequency": 1.23,
        "uniform": 1.25,
    },
}
