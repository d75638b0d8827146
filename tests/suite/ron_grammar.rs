//! Whatever `ron` writes for a game's settings loads as the same value.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo};

use aggro::{Checks, Context, Diagnostics, Loader, NodeBuilder, Status, Task, TreeBuilder};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mana(f32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Boxed(Box<Setting>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tags(Vec<String>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pair(i8, Option<u8>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Spell {
    mana_cost: Mana,
    #[serde(rename = "2nd.rank")]
    second_rank: Option<Boxed>,
}

#[derive(Clone, Debug, PartialEq)]
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        deserializer.deserialize_bytes(Bytes(Vec::new()))
    }
}

impl Visitor<'_> for Bytes {
    type Value = Bytes;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.into()))
    }
}

/// Every shape of serde's data model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Setting {
    #[serde(rename = "fire-ball")]
    FireBall,
    #[serde(rename = "inf")]
    Infinite,
    #[serde(rename = "true")]
    True,
    None,
    Unit(()),
    Marker(Marker),
    Numbers(u64, i64, u128, i128, f64),
    Words(bool, char, String, Bytes),
    Newtypes {
        mana: Mana,
        tags: Tags,
        pair: Pair,
    },
    Ranges(Range<i32>, RangeInclusive<f32>, RangeFrom<u8>, RangeTo<i64>),
    Place(glam::Vec3, [f32; 3]),
    Maybe {
        twice: Option<Option<u8>>,
        pair: Option<Pair>,
        nothing: Option<()>,
    },
    Spell(Spell),
    Single((Spell,)),
    Boxed(Boxed),
    List(Vec<Setting>),
    Map(BTreeMap<u128, Setting>),
}

fn float() -> impl Strategy<Value = f32> {
    prop::num::f32::NORMAL | prop::num::f32::ZERO
}

fn setting() -> impl Strategy<Value = Setting> {
    let text = || vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let leaf =
        prop_oneof![
            prop::sample::select(vec![
                Setting::FireBall,
                Setting::Infinite,
                Setting::True,
                Setting::None,
                Setting::Unit(()),
                Setting::Marker(Marker)
            ]),
            (any::<(u64, i64, u128, i128)>(), prop::num::f64::NORMAL)
                .prop_map(|((a, b, c, d), e)| Setting::Numbers(a, b, c, d, e)),
            (any::<(bool, char)>(), text(), vec(any::<u8>(), 0..6))
                .prop_map(|((a, b), c, d)| Setting::Words(a, b, c, Bytes(d))),
            (float(), vec(text(), 0..3), any::<(i8, Option<u8>)>()).prop_map(|(mana, tags, (a, b))| {
                Setting::Newtypes { mana: Mana(mana), tags: Tags(tags), pair: Pair(a, b) }
            }),
            (any::<(i32, i32, u8, i64)>(), float(), float())
                .prop_map(|((a, b, c, d), low, high)| Setting::Ranges(a..b, low..=high, c.., ..d)),
            [float(), float(), float()].prop_map(|at| Setting::Place(at.into(), at)),
            any::<(Option<Option<u8>>, Option<i8>, Option<()>)>().prop_map(|(twice, pair, nothing)| {
                Setting::Maybe { twice, pair: pair.map(|first| Pair(first, None)), nothing }
            }),
        ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let boxed = inner.clone().prop_map(|setting| Boxed(Box::new(setting))).boxed();
        let spell = (float(), prop::option::of(boxed.clone()))
            .prop_map(|(mana, second_rank)| Spell { mana_cost: Mana(mana), second_rank })
            .boxed();
        prop_oneof![
            spell.clone().prop_map(Setting::Spell),
            spell.prop_map(|spell| Setting::Single((spell,))),
            boxed.prop_map(Setting::Boxed),
            vec(inner.clone(), 0..3).prop_map(Setting::List),
            btree_map(u128::MAX - 3.., inner, 0..3).prop_map(Setting::Map),
        ]
    })
}

thread_local! {
    /// The last setting that was loaded, as `Debug` prints it.
    static LOADED: RefCell<String> = RefCell::default();
}

#[derive(Serialize, Deserialize)]
struct Holder<T> {
    value: T,
}

impl<T: Serialize + DeserializeOwned + std::fmt::Debug + Send + Sync + 'static> Task for Holder<T> {
    const NAME: &str = "Holder";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Success
    }

    fn check(&self, _: &mut Checks) {
        LOADED.set(format!("{:?}", self.value));
    }
}

fn load_tree<T>(tree: &str) -> Result<String, Diagnostics>
where
    Holder<T>: Task,
{
    let mut loader = Loader::new();
    loader.registry().task::<Holder<T>>();
    loader.text("a.ron", tree).load().map(|_| LOADED.take())
}

fn load<T>(value: &str) -> Result<String, Diagnostics>
where
    Holder<T>: Task,
{
    load_tree::<T>(&format!(r#"Tree(name: "t", root: Holder(value: {value}))"#))
}

fn cases() -> u32 {
    std::env::var("AGGRO_SEEDS").map_or(300, |cases| cases.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: cases(), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_ron_writes_loads_as_the_same_value(value in setting(), style in any::<[bool; 6]>()) {
        let mut extensions = Extensions::empty();
        extensions.set(Extensions::IMPLICIT_SOME, style[3]);
        // Unwrapped, the variant `Boxed` cannot be told from the newtype of that name.
        let has_namesakes = format!("{value:?}").contains("Boxed(Boxed(");
        extensions.set(Extensions::UNWRAP_VARIANT_NEWTYPES, style[4] && !has_namesakes);
        let config = PrettyConfig::new()
            .struct_names(style[0])
            .compact_ranges(style[1])
            .number_suffixes(style[2])
            .escape_strings(style[5])
            .extensions(extensions);
        let written = ron::ser::to_string_pretty(&value, config).unwrap();
        let (header, body) = written.split_at(written.split_inclusive('\n').take(extensions.iter().count()).map(str::len).sum());
        // A carriage return before a line feed is part of the file's line ending.
        prop_assume!(!body.contains("\r\n"));
        let tree = format!(r#"{header} Tree(name: "t", root: Holder(value: {body}))"#);
        prop_assert_eq!(load_tree::<Setting>(&tree).unwrap(), format!("{value:?}"), "{}", tree);

        let built = TreeBuilder::new("t", NodeBuilder::new("Holder").with("value", &value));
        prop_assert_eq!(load_tree::<Setting>(&built.to_string()).unwrap(), format!("{value:?}"), "{}", built);
    }
}

#[test]
fn the_forms_that_only_people_write_load_too() {
    for written in ["1.5", "(1.5)", "Mana(1.5)", "Some((1.5f32))"] {
        assert_eq!(load::<Mana>(written).unwrap(), "Mana(1.5)");
    }
    for written in [r#"["a"]"#, r#"("a")"#, r#"(["a"])"#] {
        assert_eq!(load::<Tags>(written).unwrap(), r#"Tags(["a"])"#);
    }
    assert_eq!(load::<[u8; 3]>(r"(b'a', b'\'', 0xffu8)").unwrap(), "[97, 39, 255]");
    assert_eq!(load::<Bytes>(r##"br#"\""#"##).unwrap(), "Bytes([92, 34])");
    assert_eq!(load::<String>("\"a\n b\\\n   c\"").unwrap(), r#""a\n bc""#);
    assert_eq!(load::<Option<u8>>("Some(None)").unwrap(), "None");
}

#[test]
fn a_value_that_would_be_misread_is_refused() {
    assert!(load::<Range<u8>>("1..=3").unwrap_err().to_string().contains("leaves out its end"));
    assert!(load::<[u8; 3]>("(1, 2)").unwrap_err().to_string().contains("2 values is the wrong number"));
    assert!(load::<u128>("-1").unwrap_err().to_string().contains("out of range"));
    assert!(load::<u128>("1e39").unwrap_err().to_string().contains("out of range"));
}

#[test]
fn a_range_may_be_of_bytes() {
    assert_eq!(load::<RangeInclusive<u8>>("b'A'..=b'Z'").unwrap(), "65..=90");
    assert_eq!(load::<Range<u8>>(r"1..b'\''").unwrap(), "1..39");
    assert_eq!(load::<RangeFrom<u8>>("b'.'..").unwrap(), "46..");
    assert_eq!(load::<RangeTo<u8>>("..b'='").unwrap(), "..61");
}

#[test]
fn a_carriage_return_in_quotes_is_kept() {
    assert_eq!(load::<String>("\"a\rb\"").unwrap(), r#""a\rb""#);
    assert_eq!(load::<String>("\"a\r\\tb\"").unwrap(), r#""a\r\tb""#);
    assert_eq!(load::<String>("// note\rr#\"a\rb\"#").unwrap(), r#""a\rb""#);
    assert_eq!(load::<String>("\"a\\\r  b\"").unwrap(), r#""ab""#);
    assert_eq!(load::<Bytes>("b\"\r\"").unwrap(), "Bytes([13])");
    assert_eq!(load::<(char, u8)>("('\r', b'\r')").unwrap(), r"('\r', 13)");
}

#[test]
fn a_name_before_brackets_must_be_the_type_s_own() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }

    fn takes_only<T>(right: &str, brackets: &str)
    where
        Holder<T>: Task,
    {
        assert_eq!(load::<T>(&format!("{right}{brackets}")).unwrap(), load::<T>(brackets).unwrap());
        assert!(load::<T>(&format!("Banana{brackets}")).unwrap_err().to_string().contains("`Banana`"));
    }
    takes_only::<Spell>("Spell", "(r#mana-cost: 1)");
    takes_only::<Flat>("Flat", "(a: 1)");
    takes_only::<Pair>("Pair", "(1, 2)");
    takes_only::<Marker>("Marker", "()");
    takes_only::<Mana>("Mana", "(1)");
    takes_only::<[f32; 3]>("Vec3", "(1, 2, 3)");
    takes_only::<glam::Vec3>("Vector", "(1, 2, 3)");
    takes_only::<BTreeMap<String, u8>>("", "(a: 1)");
}

#[test]
fn a_label_is_never_dropped() {
    let load = |npc: &str, node: &str| {
        aggro::Content::from_ron(&format!(
            r##"#![enable(unwrap_variant_newtypes)] #![type = r#"Vec<["]>"#]
            [Npc(name: "n", {npc}), Tree(name: "t", blackboard: {{"k": 1}}, root: {node})]"##
        ))
    };
    load("leash: Some(radius: 5000), roam_radius: Some(5)", r#"Send(to: Friends(radius: 5), signal: "a")"#)
        .unwrap();
    load("leash: LeashOverrides(radius: 5000)", r#"Wait(seconds: Key("k"))"#).unwrap();
    for npc in
        ["leash: Banana(radius: 5000)", "roam_radius: Some(banana: 5)", r#"faction: Some(banana: "a")"#]
    {
        assert!(load(npc, "Patrol").is_err(), "{npc}");
    }
    for node in [r#"Send(to: Friends(banana: 5), signal: "a")"#, r#"Wait(seconds: Key(banana: "k"))"#] {
        assert!(load("", node).is_err(), "{node}");
    }
}

#[test]
fn a_builder_writes_keys_ranges_and_lists_of_nodes() {
    let node = NodeBuilder::new("cast-all").with_key("ability", "a\"b").with("seconds", (1, 2));
    assert_eq!(
        node.with_nodes("where", [NodeBuilder::new("HasThreat")]).to_string(),
        "r#cast-all(ability: Key(\"a\\\"b\"), seconds: (1,2), where: [\nHasThreat,\n])"
    );
}

/// Saves hold hashes of these labels.
#[test]
fn a_number_past_64_bits_is_shown_as_the_first_release_showed_it() {
    let content = aggro::Content::from_ron(
        r#"Tree(name: "t", root: Sequence(when: [Check(key: "PatrolIndex", below: 99999999999999999999999)], children: [Patrol]))"#,
    );
    assert!(content.unwrap().to_dot("t").unwrap().contains("below: 100000000000000000000000)"));
}
