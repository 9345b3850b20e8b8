import struct

import pytest

import rocprof_check
from rocprof_check import UsageError, counters
from support import SAMPLES

CATALOGUE = """
rocprofiler-sdk:
  counters-schema-version: 1
  counters:
    - name: SQ_WAVES
      description: Waves.
      definitions: [{architectures: [gfx942], block: SQ, event: 4}]
    - name: TWICE
      description: Twice the waves.
      definitions: [{architectures: [gfx942], expression: "EXPRESSION"}]
"""


def write_catalogue(folder, expression):
    path = folder / f"counter_defs_{len(list(folder.iterdir()))}.yaml"
    path.write_text(CATALOGUE.replace("EXPRESSION", expression))
    return path


@pytest.fixture
def catalogue(tmp_path):
    return counters.load_catalogue(write_catalogue(tmp_path, "2*reduce(SQ_WAVES,sum)"))


def test_a_catalogue_is_looked_up(catalogue):
    assert (catalogue.dialect, catalogue.architectures) == ("sdk", ["gfx942"])
    assert [counter.name for counter in catalogue.counters("gfx942", "derived")] == ["TWICE"]
    waves = catalogue.counter("gfx942", "SQ_WAVES")
    assert (waves.block, waves.event) == ("SQ", "4") and waves.location.line in (5, 7)
    assert catalogue.has("gfx942", waves.id) and not catalogue.has("gfx942", "ABSENT")


def test_catalogues_are_compared(catalogue, tmp_path):
    (wrong,) = catalogue.compare("gfx942", [{"name": "SQ_WAVES", "event": 5}, {"name": "TWICE"}])
    assert wrong.fields == [{"field": "event", "before": "5", "after": "4"}]
    assert catalogue.compare("gfx942", [{"name": "TWICE"}], kind="derived") == []
    (change,) = catalogue.diff(counters.load_catalogue(write_catalogue(tmp_path, "3*SQ_WAVES")))
    assert (change.change, change.name) == ("changed", "TWICE")


def test_a_misspelt_counter_is_found(tmp_path):
    findings = counters.lint_catalogue(write_catalogue(tmp_path, "2*SQ_WAVS"))
    assert any("SQ_WAVS" in finding.message and finding.locations[0].line for finding in findings)


def test_an_expression_is_evaluated(catalogue):
    (record,) = counters.evaluate("TWICE", {"SQ_WAVES": [1, 2]}, catalogue=catalogue, architecture="gfx942")
    assert record.value == 6
    with pytest.raises(UsageError):
        counters.evaluate("1 +", {})


def test_a_catalogue_reaches_the_rules(tmp_path):
    path = write_catalogue(tmp_path, "2*SQ_WAVES")
    run = rocprof_check.open_run(*(SAMPLES / "counters-only").glob("*.csv"))
    assert run.check()
    assert "GRBM_COUNT" in str(run.check(catalogue=path)["counters/available"])


def test_an_spm_dump_is_decoded(tmp_path):
    (tmp_path / "spm_header.bin").write_bytes(struct.pack("<6IQ2H", 1, 2, 2, 2, 1, 1, 2, 0x8004, 0))

    def segment(timestamp, whole, first, second):
        return struct.pack("<QH54xH62xH62x", timestamp, whole, first, second)

    samples = segment(2**60 + 1, 10, 3, 0xFFFF) + segment(2**60 + 2, 20, 1, 2)
    (tmp_path / "spm_buffer_0.bin").write_bytes(samples)
    dump = counters.decode_spm(tmp_path, events="0:0:0,6:0:4")
    assert (dump.totals, dump.no_data, dump.segment_bytes, dump.xccs[0].samples) == ([30, 6], [0, 1], 192, 2)
    assert next(counters.spm_samples(tmp_path)) == (0, 0, 2**60 + 1, [10, 3])
    (tmp_path / "spm_buffer_0.bin").write_bytes(samples[:-1])
    assert any(finding.severity == "error" for finding in counters.decode_spm(tmp_path).findings)
    with pytest.raises(UsageError, match="spm_buffer_0"):
        list(counters.spm_samples(tmp_path))
