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
            any::<Option<Option<u8>>>().prop_map(|twice| Setting::Maybe { twice }),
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
    fn what_ron_writes_loads_as_the_same_value(value in setting(), style in any::<[bool; 4]>()) {
        let config = PrettyConfig::new()
            .struct_names(style[0])
            .compact_ranges(style[1])
            .number_suffixes(style[2])
            .extensions(if style[3] { Extensions::IMPLICIT_SOME } else { Extensions::empty() });
        let written = ron::ser::to_string_pretty(&value, config).unwrap();
        let (header, body) = written.split_at(if style[3] { written.find('\n').unwrap() } else { 0 });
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
    assert!(load::<u128>("-1").unwrap_err().to_string().contains("out of range"));
    assert!(load::<u128>("1e39").unwrap_err().to_string().contains("out of range"));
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
