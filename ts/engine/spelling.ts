// Options also take what was loaded from a file, so their own types cannot refuse a typo. These types look at
// the argument of a call: they refuse a wrong key or name where it is written out, and let all else through.
import type { Domain } from "../model/domains/index.js";
import type { Config } from "./config/schema.js";
import type { Expectation } from "./expect/language.js";
import type { RuleId } from "./rule-ids.js";

/** Any text, for which an editor offers these names. */
export type Names<Known extends string> = Known | (string & {}) | readonly (Known | (string & {}))[];

/** The same as `unknown`, except that an editor still completes the other members of a union. */
export type Anything = NonNullable<unknown> | null | undefined;

/** Any keys with values. Under `rules`, an editor offers the ids. */
export type LoadedConfig = Readonly<Record<string, Anything>> & {
  readonly rules?: { readonly [Id in RuleId]?: unknown } | Anything;
};

/** True of `string` and of a pattern such as `${string}_api`. */
type IsOpen<Text extends PropertyKey> = Record<never, never> extends Record<Text, true> ? true : false;

type ItemOf<Shape> = Shape extends readonly (infer Item)[] ? Item : never;
type RecordsOf<Shape> = Exclude<Extract<Shape, object>, readonly unknown[]>;
type KeyOf<Records> = Records extends unknown ? keyof Records : never;
type ValueAt<Records, Key> = Records extends unknown
  ? Key extends keyof Records
    ? Records[Key]
    : never
  : never;

/** Nothing is of this type. Its name is the error message. */
interface UnknownKey<Known> {
  readonly useOneOf: Known;
}

type KeyError<Key extends PropertyKey, Value, Known> = true extends
  | IsOpen<Key>
  | (undefined extends Value ? true : never)
  ? Value
  : UnknownKey<Known>;

/** `Given`, with each key and literal text that `Shape` does not have replaced by what it does have. */
type Corrected<Given, Shape> = unknown extends Given | Shape
  ? Given
  : Given extends string
    ? true extends IsOpen<Given> | (`${Given}` extends Shape ? true : never)
      ? Given
      : Shape
    : Given extends readonly unknown[]
      ? { readonly [Index in keyof Given]: Corrected<Given[Index], ItemOf<Shape>> }
      : Given extends URL
        ? Given
        : {
            readonly [Key in keyof Given]: Key extends KeyOf<RecordsOf<Shape>>
              ? Corrected<Given[Key], ValueAt<RecordsOf<Shape>, Key>>
              : KeyError<Key, Given[Key], KeyOf<RecordsOf<Shape>>>;
          };

/**
 * Anything if `Given` has no typo. A condition on a type parameter is never resolved, and nothing can be
 * assigned to it. A property of such a condition takes what either branch does, so generic code passes.
 */
type WithoutTypos<Given, Shape> = ([Given] extends [Corrected<Given, Shape>]
  ? { type: unknown }
  : { type: Corrected<Given, Shape> })["type"];

/** Anything if the keys of `Given` depend on a type parameter, and else nothing. */
type IfGeneric<Given> = ([keyof Given] extends [PropertyKey] ? { type: never } : { type: unknown })["type"];

/** Several names in one text, or none. */
type List = "" | `${string}${"," | " "}${string}`;
type FamilyOf<Id> = Id extends `${infer Family}/${string}` ? Family : never;
type BuiltInRules = RuleId | FamilyOf<RuleId> | "expect" | `expect/${string}` | `${string}*${string}` | List;
type Domains = Domain | List | readonly (Domain | List)[];

/** A team's own rules can have any id, and come only from a config that is a file or names files. */
type RulesUnder<GivenConfig> = GivenConfig extends undefined
  ? BuiltInRules
  : GivenConfig extends string | URL
    ? string
    : [Extract<"extends" | "plugins" | "python", keyof GivenConfig>] extends [never]
      ? unknown extends GivenConfig
        ? string
        : BuiltInRules
      : string;

interface ConfigShape<Rules extends string> extends Omit<Config, "rules" | "accept" | "require" | "plugins"> {
  rules: { [Id in Rules]: NonNullable<Config["rules"]>[string] };
  accept: (Omit<NonNullable<Config["accept"]>[number], "rule"> & { rule: Rules })[];
  require: Domains;
  plugins: unknown;
}

interface Shapes<Rules extends string> {
  rules: Rules | readonly Rules[];
  skip: Rules | readonly Rules[];
  require: Domains;
  config: string | ConfigShape<Rules>;
  expect: Record<string, Expectation>;
}

type ShapesFor<Given> = Shapes<RulesUnder<"config" extends keyof Given ? Given["config"] : undefined>>;

type Judged<Given, Options> = {
  [Key in keyof Given]: Key extends keyof Shapes<string>
    ? WithoutTypos<Given[Key], ShapesFor<Given>[Key]>
    : Key extends keyof Options
      ? unknown
      : KeyError<Key, Given[Key], keyof Options>;
};

/**
 * `Options`, if no key, domain or rule id in the argument is misspelt. `Given` is inferred key by key, which
 * also resolves a type parameter. Of `a ? b : c` only one side is inferred, so the other may lack keys.
 */
export type Spelt<Given, Options> = Options &
  (Judged<Given, Options> | NoInfer<Partial<Judged<Given, Options>> | IfGeneric<Given>>);

/** The same for an argument apart from the options. The first part takes anything, and lets `Given` be inferred. */
export type SpeltValue<Given, Shape> = (Given | Anything) & WithoutTypos<Given, Shape>;

export type SpeltRules<Rules, Given> = Names<RuleId> & SpeltValue<Rules, ShapesFor<Given>["rules"]>;
