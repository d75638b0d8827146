//! Each kind of change in each kind of layout, and then random changes to the shipped content.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::container::Container;
use super::text::line_start;
use super::{Snippet, Step, Text, inner_values};
use crate::syntax::{Form, Syntax};

/// Layouts that no one should write, and someone will.
pub(crate) const AWKWARD: &str = r##"#![enable(implicit_some)]
/* a /* nested */ comment */ Tree((name: "awkward", // after the name
  blackboard: Some({ /* é */ "狼": Int(1) /* before the comma */ , "say": Text("two
      lines, // and no comment") }),
  root: Selector /* ( */ (children: [Patrol // no comma yet
    , /* lead */ Wait(seconds: 1), Sequence(when: HasThreat, children: Fail),

    // Alone.

    // Above.
    Sequence(when: [Not(HasThreat), Any(HasThreat, IsLeashing)], children: [Emit(name: r#"a "(" b"#)]) /* one */ // two
  ])))
Npc(name: "odd", tree: "awkward", leash: Some(radius: 900), abilities: [ /* none */ ]) // the end"##;

/// The ways in which people save a file.
pub(crate) const SAVERS: [fn(&str) -> Vec<u8>; 6] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    },
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| text.replace('\n', "\r").into(),
];

pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("AGGRO_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Every path below a value.
pub(crate) fn paths_in(value: &Syntax) -> Vec<Vec<Step>> {
    let mut paths = Vec::new();
    for (step, inner) in inner_values(value) {
        paths.push(vec![step.clone()]);
        paths.extend(paths_in(inner.child).into_iter().map(|rest| [vec![step.clone()], rest].concat()));
    }
    paths
}

/// As in `0 root children 1 "key"`.
fn path(text: &str) -> Vec<Step> {
    let step = |word: &str| match (word.parse(), word.strip_prefix('"')) {
        (Ok(index), _) => Step::Index(index),
        (_, Some(key)) => Step::Key { key: key.trim_end_matches('"').into() },
        _ => Step::field(word),
    };
    text.split(' ').map(step).collect()
}

#[derive(Clone)]
enum Change {
    Put(Vec<Step>, String),
    Insert(Vec<Step>, String),
    Remove(Vec<Step>),
}

fn changed(bytes: &[u8], change: &Change) -> Text {
    let mut text = Text::decode("a.ron", bytes).unwrap();
    let made = match change {
        Change::Put(path, ron) => text.put(path, &Snippet::parse(ron).unwrap()),
        Change::Insert(path, ron) => text.insert(path, &Snippet::parse(ron).unwrap()).map(drop),
        Change::Remove(path) => text.remove(path),
    };
    made.unwrap_or_else(|error| panic!("{error}:\n{}", text.as_str()));
    text
}

#[test]
fn changes_read_as_if_they_were_typed() {
    let put = |at, ron: &str| Change::Put(path(at), ron.into());
    let insert = |at, ron: &str| Change::Insert(path(at), ron.into());
    let remove = |at| Change::Remove(path(at));
    let long = format!("A(name: \"{}\")", "x".repeat(90));
    for (before, change, after) in [
        ("A(b: 1 /* c */)", put("0 b", "2"), "A(b: 2 /* c */)"),
        ("A", put("0 b", "2"), "A(b: 2)"),
        ("A(b: None)", put("0 b c \"d\"", "2"), r#"A(b: (c: {"d": 2}))"#),
        ("A(children: [B])", put("0 name", "\"n\""), r#"A(name: "n", children: [B])"#),
        ("A(b: 1, children: [B])", insert("0 when 0", "C"), "A(b: 1, when: [C], children: [B])"),
        ("A(\n\tb: 1 // c\n)", put("0 d", "2"), "A(\n\tb: 1, // c\n\td: 2,\n)"),
        ("A(children: [B])", insert("0 children 1", "C"), "A(children: [\n    B,\n    C,\n])"),
        ("A(when: B)", insert("0 when 0", "C"), "A(when: [C, B])"),
        (
            "[\n  A(c: [B]),\n]",
            insert("0 0 c 0", "// Why.\nD(\n    e: 1,\n) // So."),
            "[\n  A(c: [\n    // Why.\n    D(\n      e: 1,\n    ), // So.\n    B,\n  ]),\n]",
        ),
        ("[\n    A,\n\n    B,\n]", insert("0 9", "C"), "[\n    A,\n\n    B,\n\n    C,\n]"),
        ("A // a", insert("1", "B"), "A // a\n\nB"),
        ("// Empty.", insert("0", "B"), "// Empty.\nB\n"),
        (
            "S(a: 1, b: 2, children: [B])",
            insert("0 when 0", &long),
            &format!("S(a: 1, b: 2, when: [{long}], children: [B])")
                .replace("S(a", "S(\n    a")
                .replace(", when", ",\n    when")
                .replace(", children: [B])", ",\n    children: [B],\n)"),
        ),
        ("[A, B, C]", remove("0 1"), "[A, C]"),
        ("[A, B]", remove("0 1"), "[A]"),
        ("[\n    A,\n\n    // Of B.\n    B, // Too.\n\n    C,\n]", remove("0 1"), "[\n    A,\n\n    C,\n]"),
        ("[\n    // Of both.\n    A, B,\n]", remove("0 0"), "[\n    // Of both.\n    B,\n]"),
        ("A(when: [B])", remove("0 when 0"), "A"),
        ("A(\n    // Why.\n    b: (c: 1),\n)", remove("0 b c"), "A(\n    // Why.\n    b: (),\n)"),
        ("A(children: [\n    B,\n])", remove("0 children 0"), "A(children: [])"),
        (
            "A(extends: \"b\", abilities: [\"c\"])",
            remove("0 abilities 0"),
            "A(extends: \"b\", abilities: [])",
        ),
        ("A(when: [\n    // Kept.\n\n    B,\n])", remove("0 when 0"), "A(when: [\n    // Kept.\n])"),
    ] {
        assert_eq!(changed(before.as_bytes(), &change).as_str(), after, "{before}");
    }
}

#[test]
fn only_one_value_can_be_written_and_only_ron_can_be_edited() {
    for ron in ["", "A, B", "A) B(", "/* open", "1], b: [2"] {
        assert!(Snippet::parse(ron).is_err(), "{ron}");
    }
    assert!(Text::decode("", b"A(b: \"caf\xe9\")").is_err());
    assert!(Text::decode("", b"A(b: 1 c: 2)").is_err());
}

/// The words, texts and comments of some RON, with no brackets, commas or spaces.
fn tokens(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_whitespace() || "()[]{},:".contains(c))
        .filter(|token| !token.is_empty())
        .collect()
}

/// What is left of each when their common start and end are taken off, and the length of that start.
fn difference<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T], usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (&old[start..old.len() - end], &new[start..new.len() - end], start)
}

fn sorted<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut sorted = tokens.to_vec();
    sorted.sort_unstable();
    sorted
}

fn random_change(text: &Text, dice: &mut Pcg64) -> Change {
    let paths = paths_in(&text.root);
    let mut pick = |fits: &dyn Fn(&Syntax) -> bool| {
        let fitting = Vec::from_iter(paths.iter().filter(|path| fits(text.root.at(path).unwrap())));
        fitting.get(dice.random_range(0..fitting.len().max(1))).map(|&path| path.clone())
    };
    let (any, donor) = (pick(&|_| true).unwrap(), pick(&|_| true).unwrap());
    let list = pick(&|value| matches!(value.form, Form::List(_)));
    let group = pick(&|value| value.field("name").is_some() && value.field("new").is_none());
    let copied = text.copy(&donor).unwrap().to_string();
    match (dice.random_range(0..4), list, group) {
        (0, Some(list), _) => {
            let index = dice.random_range(0..=text.root.at(&list).unwrap().len());
            Change::Insert([list, vec![Step::Index(index)]].concat(), copied)
        }
        (1, _, Some(group)) => Change::Put([group, vec![Step::field("new")]].concat(), copied),
        (2, ..) if any.len() > 2 => Change::Remove(any),
        _ => Change::Put(any, "4242".into()),
    }
}

fn check_touches_only_its_span(old: &Text, new: &Text, change: &Change) {
    let (before, after) = (tokens(old.as_str()), tokens(new.as_str()));
    let (gone, added, _) = difference(&before, &after);
    let at = match change {
        Change::Put(at, ron) if ron == "4242" && old.root.at(at).is_some() => {
            let parent = old.root.at(&at[..at.len() - 1]).unwrap();
            let index = inner_values(parent).iter().position(|(step, _)| Some(step) == at.last()).unwrap();
            let mut wanted = old.as_str().to_owned();
            wanted.replace_range(Container::of(old, parent).unwrap().entries[index].value.span.range(), ron);
            return assert_eq!(new.as_str(), wanted);
        }
        Change::Put(at, ron) | Change::Insert(at, ron) => {
            let label = matches!(change, Change::Put(..)).then_some("new");
            assert_eq!(
                (gone, sorted(added)),
                (&[][..], sorted(&[tokens(ron), Vec::from_iter(label)].concat()))
            );
            let value = Text::decode("", ron.as_bytes()).unwrap();
            assert_eq!(new.root.at(at).unwrap().to_string(), value.root.at(&path("0")).unwrap().to_string());
            at
        }
        Change::Remove(at) => {
            let (copied, labels) =
                (old.copy(at).unwrap().to_string(), String::from_iter(at.iter().map(Step::label)));
            let mut others = sorted(gone);
            for token in tokens(&copied) {
                others.remove(others.binary_search(&token).unwrap_or_else(|_| panic!("`{token}` stayed")));
            }
            others.retain(|token| !tokens(&labels).contains(token) && *token != "Some");
            assert_eq!((others, added), (Vec::new(), &[][..]));
            at
        }
    };
    // No byte changes but on the lines of what holds the value, and of what starts on the same line as that.
    let mut trail = old.root.follow(&at[..at.len() - 1]);
    let is_pruned = |depth: usize| new.root.at(&at[..depth]).is_none();
    trail.truncate((1..at.len()).take_while(|&depth| !is_pruned(depth)).count());
    let Some(holder) = trail.last() else { return };
    let first_line = line_start(old.as_str(), holder.child.span.start as usize);
    let outermost = trail.iter().find(|step| step.child.span.start as usize >= first_line).unwrap();
    let rest = &old.as_str()[outermost.child.span.end as usize..];
    assert!(new.as_str().starts_with(&old.as_str()[..first_line]) && new.as_str().ends_with(rest));
}

#[test]
fn any_change_parses_touches_only_its_span_and_is_the_same_however_the_file_is_saved() {
    let files = walkdir::WalkDir::new("trees").sort_by_file_name().into_iter().flatten();
    let mut texts = Vec::from_iter(files.filter_map(|file| std::fs::read_to_string(file.path()).ok()));
    texts.extend([texts[0].replace("    ", "\t"), texts[0].replace("    ", "  ")]);
    texts.extend(vec![AWKWARD.to_owned(); texts.len()]);
    for seed in seeds(200) {
        let mut dice = Pcg64::seed_from_u64(seed);
        let mut old = Text::decode("a.ron", texts[dice.random_range(0..texts.len())].as_bytes()).unwrap();
        for _ in 0..4 {
            let change = random_change(&old, &mut dice);
            let new = changed(old.as_str().as_bytes(), &change);
            let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                check_touches_only_its_span(&old, &new, &change)
            }));
            assert!(checked.is_ok(), "seed {seed}:\n{}\nbecame\n{}", old.as_str(), new.as_str());
            // A file of one line has no line end to go by.
            let saver = SAVERS[dice.random_range(0..SAVERS.len())];
            if old.as_str().contains('\n') {
                assert!(
                    changed(&saver(old.as_str()), &change).encode() == saver(new.as_str()),
                    "seed {seed}"
                );
            }
            old = new;
        }
    }
}
