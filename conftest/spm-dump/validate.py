"""A dump of the streaming performance monitor, with a global event and one per shader engine."""

import sys
from pathlib import Path

import pytest

from rocprof_check.counters import decode_spm, spm_samples

EVENTS = ["0:0:0", "6:0:4"]


def test_the_dump_passes_its_rules(rocprof, folder):
    rocprof.assert_valid(folder, rules="spm/*")


def test_the_totals(folder):
    dump = decode_spm(folder, events=EVENTS)
    assert not dump.partial
    assert [xcc.totals for xcc in dump.xccs] == [[30, 6], [32, 8]]
    assert dump.totals == [62, 14]
    assert dump.no_data == [0, 1]


def test_waves_start_in_every_interval(folder):
    waves = [sample.values[1] for sample in spm_samples(folder, events=EVENTS)]
    assert waves == [3, 3, 4, 4]


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
