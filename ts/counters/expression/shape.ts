import type { Expression } from "./syntax.js";

/** True if the expression has one value on every GPU. `isSingleName` says the same of a name. */
export function isSingle(node: Expression, isSingleName: (name: string) => boolean): boolean {
  switch (node.type) {
    case "number":
    case "fold":
      return true;
    case "name":
      return node.instance !== undefined || isSingleName(node.name);
    case "accumulate":
      return isSingleName(node.name);
    case "binary":
      return isSingle(node.left, isSingleName) && isSingle(node.right, isSingleName);
    case "reduce":
      return node.dimensions.length === 0 || isSingle(node.operand, isSingleName);
    case "select":
      return isSingle(node.operand, isSingleName);
  }
}
