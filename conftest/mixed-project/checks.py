def test_every_kernel_was_counted(json_data, counter_input_data):
    """Each traced dispatch has a row in the counter file."""
    process = json_data["rocprofiler-sdk-tool"]
    traced = {record.dispatch_info.dispatch_id for record in process.buffer_records.kernel_dispatch}
    counted = {int(row["Dispatch_Id"]) for row in counter_input_data}
    assert sorted(traced - counted) == []
