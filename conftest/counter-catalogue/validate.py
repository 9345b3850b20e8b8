"""A counter catalogue, a team's extra counters, and the input file that asks for them. No GPU is needed."""

import sys
from pathlib import Path

import pytest

from rocprof_check.counters import evaluate, lint_catalogue

GFX90A = [
    {"name": "SQ_WAVES", "block": "SQ", "event": 4},
    {"name": "TCC_HIT", "block": "TCC", "event": 17},
    {"name": "TCC_MISS", "block": "TCC", "event": 19},
    {"name": "CU_NUM", "expression": "simd_count/simd_per_cu"},
    {"name": "WAVES_PER_CU", "kind": "derived"},
]


def test_the_catalogue_passes_its_rules(rocprof, catalogue_files):
    rocprof.assert_valid(*catalogue_files, rules="catalogue/*")


def test_gfx90a_has_exactly_these_counters(catalogue):
    assert catalogue.compare("gfx90a", GFX90A) == []


def test_a_counter_is_valid_only_where_it_is_defined(catalogue):
    assert [name for name in catalogue.architectures if catalogue.has(name, "HIT_RATE")] == ["gfx942"]


def test_the_input_file_can_be_collected(catalogue_files, input_file):
    assert lint_catalogue(*catalogue_files, input_file, architecture="gfx942") == []


def test_the_hit_rate(catalogue):
    values = {"TCC_HIT": [10, 20], "TCC_MISS": [6, 4]}
    [record] = evaluate("HIT_RATE", values, catalogue=catalogue, architecture="gfx942")
    assert record.value == 75


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
