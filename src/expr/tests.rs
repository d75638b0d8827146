use glam::Vec3;

use super::*;
use crate::base::{Actor, Random};

/// `n` is 7, `x` is 2.5, `yes` is true, `word` is "ab", `here` is (3, 4, 0) and `gone` is no one.
struct Few;

const NAMES: [&str; 6] = ["n", "x", "yes", "word", "here", "gone"];

impl Facts for Few {
    fn key(&self, index: u32) -> Value {
        use Value::{Actor, Bool, Float, Int, Text, Vector};
        [Int(7), Float(2.5), Bool(true), Text("ab".into()), Vector([3.0, 4.0, 0.0]), Actor(None)]
            [index as usize]
            .clone()
    }

    fn is_alive(&self, _: Actor) -> bool {
        false
    }

    fn place(&self, _: Actor) -> Option<Vec3> {
        None
    }

    fn number(&self, _: Function, _: Actor, _: &str) -> Option<f64> {
        Some(3.0)
    }
}

fn compile(text: &str) -> Result<Expr, Slip> {
    Expr::compile(text, &|name| {
        let index =
            NAMES.iter().position(|each| *each == name).ok_or(("unknown key".into(), String::new()))?;
        Ok((index as u32, Few.key(index as u32).kind()))
    })
}

fn result(text: &str) -> String {
    let expr = compile(text).unwrap_or_else(|slip| panic!("{text}: {slip:?}"));
    expr.value(&Few).map_or_else(|fault| expr.describe_fault(fault, &Few), |value| format!("{value:?}"))
}

#[test]
fn values_and_their_types() {
    for (text, wanted) in [
        ("1 + 2 * 3 - -4", "Int(11)"),
        ("10 - 3 - 2", "Int(5)"),
        ("n / 2", "Float(3.5)"),
        ("-n % 3", "Int(2)"),
        (" .5 + 1e1 + 2. ", "Float(12.5)"),
        ("n == 7.0 && word != 'b' || 1 / 0 > 0", "Bool(true)"),
        ("!yes ? 1 : n > 9 ? 2 : x", "Float(2.5)"),
        ("max(1, n, 3) + clamp(9, 0, 2) + floor(x) + ceil(x) + round(-x)", "Int(11)"),
        ("here + 2 * here / 4", "Vector([4.5, 6.0, 0.0])"),
        ("distance(here, here - here) + players()", "Float(8.0)"),
        ("gone && health(gone) > 0", "Bool(false)"),
        ("health(gone)", "`gone` is no one"),
        ("1 + x / (n - 7)", "`x / (n - 7)` divides by zero"),
        ("pow(-1, 0.5)", "`pow(-1, 0.5)` is no finite number"),
    ] {
        assert_eq!(result(text), wanted, "{text}");
    }
}

#[test]
fn a_condition_tells_of_the_part_that_decides_it() {
    let told = |text| compile(text).unwrap().describe_truth(&Few);
    assert_eq!(told("yes && x < 0.5 && n > 0"), "`x < 0.5` is false: 2.5");
    assert_eq!(told("n < 0 || n + 1 > x"), "`n + 1 > x` is true: 8, 2.5");
    assert_eq!(told("!yes"), "`!yes` is false");
}

#[test]
fn a_slip_is_told_where_it_is_with_a_cure() {
    for (text, at, wanted) in [
        ("1 + helth(gone)", "helth", "did you mean `health`"),
        ("n = 1", "=", "`==`"),
        ("yes and yes", "and", "`&&`"),
        ("(yes or yes)", "or", "`||`"),
        ("1 < n < 9", "1 < n", "a number is needed"),
        ("n && yes", "n", "compare it"),
        ("word == 1", "1", "same type"),
        ("time > 3", "time", "`time()`"),
        ("clamp(1, 2)", "clamp(1, 2)", "clamp(x, low, high)"),
        ("(1 + 2", "", "expected `)`"),
        ("1 + * 2", "*", "expected a value"),
        ("word == 'ab", "", "no end"),
        ("yes ? 1", "", "`a ? b : c`"),
        ("1e999", "1e999", "too large"),
        ("", "", "expected a value"),
    ] {
        let Slip { span, message, cure } = compile(text).unwrap_err();
        assert_eq!(&text[span], at, "{text}");
        assert!(format!("{message}: {cure}").contains(wanted), "{text}: {message}: {cure}");
    }
}

#[test]
fn depth_has_a_limit() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| format!("{}1{}", "(".repeat(depth - 1), ")".repeat(depth - 1)),
        |depth| format!("{}1", "-".repeat(depth - 1)),
        |depth| format!("1{}", " + 1".repeat(depth - 1)),
        |depth| format!("{}1{}", "abs(".repeat(depth - 1), ")".repeat(depth - 1)),
        |depth| format!("{}1", "yes ? 1 : ".repeat(depth - 1)),
    ];
    for shape in shapes {
        assert!(compile(&shape(MAX_DEPTH as usize)).unwrap().value(&Few).is_ok());
        for depth in [MAX_DEPTH as usize + 1, 100_000] {
            assert!(compile(&shape(depth)).unwrap_err().message.contains("64 levels"));
        }
    }
}

/// A random sum with no more brackets than it needs, how tightly it binds, and its value as Rust works it out.
fn random_sum(dice: &mut Random, levels: u32) -> (String, u8, Option<f64>) {
    if levels == 0 || dice.chance(0.2) {
        let (text, value) = *dice.pick(&[("0", 0.0), ("3", 3.0), ("0.25", 0.25), ("n", 7.0), ("x", 2.5)]);
        return (text.into(), 9, Some(value));
    }
    let [a, b, c] = [(); 3].map(|()| random_sum(dice, levels - 1));
    let wrap = |(text, binds, _): &(String, u8, _), needs| {
        if *binds < needs { format!("({text})") } else { text.clone() }
    };
    let both =
        |work: fn(f64, f64) -> f64| a.2.zip(b.2).map(|(a, b)| work(a, b)).filter(|sum| sum.is_finite());
    let infix = |sign, binds, work| {
        (format!("{} {sign} {}", wrap(&a, binds), wrap(&b, binds + 1)), binds, both(work))
    };
    match (dice.roll() * 8.0) as u8 {
        0 => infix("+", 1, |a, b| a + b),
        1 => infix("-", 1, |a, b| a - b),
        2 => infix("*", 2, |a, b| a * b),
        3 => infix("/", 2, |a, b| a / b),
        4 => infix("%", 2, f64::rem_euclid),
        5 => (format!("-{}", wrap(&a, 3)), 3, a.2.map(|a| -a)),
        6 => (format!("min({},{})", a.0, b.0), 9, both(f64::min)),
        _ => {
            let value = a.2.and_then(|test| if test < 3.0 { b.2 } else { c.2 });
            (format!("{} < 3 ? {} : {}", wrap(&a, 1), b.0, c.0), 0, value)
        }
    }
}

#[test]
fn random_sums_agree_with_rust_and_damaged_ones_never_panic() {
    for seed in 0..std::env::var("AGGRO_SEEDS").map_or(2000, |count| count.parse().unwrap()) {
        let mut dice = Random::new(seed, 0);
        let (mut text, _, wanted) = random_sum(&mut dice, 4);
        let value = compile(&text).unwrap().value(&Few).ok();
        assert_eq!(value.and_then(|value| value.as_number()), wanted, "{text}");
        let at = (dice.roll() * text.len() as f64) as usize;
        let damage = *dice.pick(&["", "(", ")", "'", "é", "!", ",", "?", "here", "gone", "word", "=="]);
        text.replace_range(at..=at, damage);
        match compile(&text) {
            Ok(expr) => {
                assert!(expr.value(&Few).ok().is_none_or(|value| value.kind() == expr.kind()), "{text}")
            }
            Err(slip) => assert!(text.get(slip.span).is_some(), "{text}"),
        }
    }
}
