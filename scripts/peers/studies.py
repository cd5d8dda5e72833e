"""Time one study's Quick protocol as a researcher would run it in scikit-learn and XGBoost, on every core.

usage: python scripts/peers/studies.py COHORT.csv study-NAME
needs: numpy pandas scipy scikit-learn xgboost

COHORT.csv has the columns of `otolab demo NAME`. Prints a line of JSON: wall seconds, the best of up to three
runs within five seconds, without imports, file reading or the pool's start; and the score of the model that
each fold chose, which Otolab lists as `chosen`.

Timed: inclusion, gap filling and scaling in each fold, tuning, calibration, the choice of model, the final
refit, and permutation importance. Otolab does more, all of it left out here: SHAP values, bootstrap and
conformal intervals, naive guesses and the tests against them, tables, charts and the model's file.
"""

import json
import sys
import time

import pandas as pd
from joblib import Parallel, cpu_count, delayed

import hearing_aid
import implant
import stapedotomy
import sudden_loss
from protocol import run

STUDIES = {
    "study-stapedotomy": stapedotomy.study,
    "study-implant": implant.study,
    "study-sudden-loss": sudden_loss.study,
    "study-hearing-aid": hearing_aid.study,
}


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[2] not in STUDIES:
        sys.exit(f"usage: studies.py COHORT.csv {'|'.join(STUDIES)}")
    table, workload = pd.read_csv(sys.argv[1]), sys.argv[2]
    study = STUDIES[workload]
    # Starts the pool, and has each worker import what the study needs.
    Parallel(n_jobs=-1, batch_size=1)(delayed(study)(table) for _ in range(8 * cpu_count()))
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        measure, score = run(study(table))
        times.append(time.perf_counter() - start)
    print(json.dumps({"workload": workload, "seconds": round(min(times), 3), measure: round(score, 3)}))


if __name__ == "__main__":
    main()
