"""Prints, for each folder, the scalars that TensorBoard reads from it, by tag."""

import json
import sys

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def scalars(folder):
    # Without the purge, repeated steps show.
    events = EventAccumulator(folder, purge_orphaned_data=False).Reload()
    return {
        tag: [{"step": e.step, "value": e.value, "time": e.wall_time} for e in events.Scalars(tag)]
        for tag in events.Tags()["scalars"]
    }


json.dump([scalars(folder) for folder in sys.argv[1:]], sys.stdout)
