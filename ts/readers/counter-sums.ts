import type { Int } from "../model/int.js";
import type { Addressing, TableData } from "../model/table.js";
import { TableBuilder } from "../model/table-builder.js";

interface Sum {
  id: Int;
  value: number;
  instances: number;
  position: number;
}

/** Takes the values of hardware instances, dispatch by dispatch, and sums them per counter as the CSV writer does. */
export class CounterSums {
  private readonly instances: TableBuilder;
  private readonly values: TableBuilder;
  private readonly writers;
  private open = new Map<Int, Sum>();
  private last: Sum | undefined;
  private parentRow = 0;

  constructor(addressing: Addressing) {
    this.instances = new TableBuilder("counter_instance", addressing, "counter_collection");
    this.values = new TableBuilder("counter_value", addressing, "counter_collection");
    this.writers = {
      instanceId: this.instances.writer("counter_id"),
      instanceValue: this.instances.writer("value"),
      id: this.values.writer("counter_id"),
      value: this.values.writer("value"),
      instances: this.values.writer("instances"),
    };
  }

  /** `parentRow` is the dispatch's row in `counter_collection`. */
  add(parentRow: number, id: Int, value: number, position: number): void {
    if (parentRow !== this.parentRow) this.flush();
    this.parentRow = parentRow;
    this.writers.instanceId.setInt(id);
    this.writers.instanceValue.setFloat(value);
    this.instances.endRow(position, parentRow);
    let sum = this.last?.id === id ? this.last : this.open.get(id);
    if (!sum) {
      sum = { id, value: 0, instances: 0, position };
      this.open.set(id, sum);
    }
    sum.value += value;
    sum.instances++;
    this.last = sum;
  }

  markIncomplete(): void {
    this.values.complete = this.instances.complete = false;
  }

  /** `counter_value` and `counter_instance`, with counter ids and as yet no names. */
  finish(): TableData[] {
    this.flush();
    return [this.values.finish(), this.instances.finish()];
  }

  private flush(): void {
    for (const sum of this.open.values()) {
      this.writers.id.setInt(sum.id);
      this.writers.value.setFloat(sum.value);
      this.writers.instances.setSmall(sum.instances);
      this.values.endRow(sum.position, this.parentRow);
    }
    // Clearing a map that has lived long leaves its garbage where V8 seldom collects.
    this.open = new Map();
    this.last = undefined;
  }
}
