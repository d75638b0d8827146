//! The grammar of expressions.

use winnow::Parser;
use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{alt, cut_err, fail, opt, preceded, separated, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_till, take_while};

use super::{Form, Function, MAX_DEPTH, Operator, Slip, Term};
use crate::blackboard::{Value, ValueKind};

type Input<'a> = LocatingSlice<&'a str>;
/// A message and its cure.
type Advice = (&'static str, &'static str);
type Parsed<T> = Result<T, ErrMode<ContextError<Advice>>>;

const NO_VALUE: Advice = ("expected a value here", "write a number, a key's name, 'text', a function or `(`");
const UNCLOSED: Advice = ("expected `)` here", "close the bracket, or put an operator between the values");
const UNQUOTED: Advice = ("this text has no end", "close it with `'`");
const NO_ELSE: Advice = ("expected `:` here", "write a choice as `a ? b : c`");
const TOO_DEEP: Advice =
    ("this expression is more than 64 levels deep", "work out a part of it into a key first, with `Set`");

/// From the loosest to the tightest. In a level, a symbol comes before any that it starts with.
const LEVELS: [&[(&str, Operator)]; 6] = [
    &[("||", Operator::Or)],
    &[("&&", Operator::And)],
    &[("==", Operator::Equal), ("!=", Operator::Unequal)],
    &[("<=", Operator::AtMost), (">=", Operator::AtLeast), ("<", Operator::Below), (">", Operator::Above)],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

pub(super) fn is_in_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_continue(c)
}

pub(super) fn parse(text: &str) -> Result<Term, Slip> {
    let mut whole = terminated(|input: &mut Input| choice(input, 1), multispace0);
    whole.parse(LocatingSlice::new(text)).map_err(|error| {
        let (at, rest) = (error.offset(), &text[error.offset()..]);
        let word = rest.split(|c| !is_in_name(c)).next().unwrap_or_default();
        let found = if word.is_empty() { &rest[..rest.ceil_char_boundary(1)] } else { word };
        let advice = error.inner().context().next().copied();
        let (message, cure) = match (advice, cure_for(found)) {
            (Some(TOO_DEEP), _) => (TOO_DEEP.0.into(), TOO_DEEP.1),
            (_, Some(cure)) => (format!("`{found}` is not part of an expression"), cure),
            (Some((message, cure)), None) => (message.into(), cure),
            (None, None) => (format!("unexpected `{found}`"), "put an operator before it, or remove it"),
        };
        Slip::new(at..at + found.len(), message, cure)
    })
}

/// For what other languages would take.
fn cure_for(found: &str) -> Option<&'static str> {
    Some(match found {
        "=" => "write `==` to compare",
        "&" | "and" | "AND" => "write `&&`",
        "|" | "or" | "OR" => "write `||`",
        "^" => "write `pow(a, b)`",
        "\"" | "‘" | "’" | "“" | "”" => "put text between plain single quotes, as in 'mana'",
        "." => "call a function, as in `health(Me)`",
        _ => return None,
    })
}

fn symbol<'a>(text: &'static str) -> impl Parser<Input<'a>, &'a str, ErrMode<ContextError<Advice>>> {
    preceded(multispace0, text)
}

fn require(input: &mut Input, text: &'static str, advice: Advice) -> Parsed<()> {
    preceded(multispace0, cut_err(text).context(advice)).void().parse_next(input)
}

/// Passes over spaces, and returns where the next term starts.
fn start(input: &mut Input) -> Parsed<usize> {
    multispace0.parse_next(input).map(|_| input.current_token_start())
}

/// A term that ends where the input now stands.
fn term(input: &mut Input, start: usize, form: Form, parts: Vec<Term>) -> Parsed<Term> {
    let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
    check_depth(input, depth)?;
    Ok(Term { span: start..input.previous_token_end(), depth, kind: ValueKind::Bool, form, parts })
}

fn check_depth(input: &mut Input, depth: u32) -> Parsed<()> {
    if depth > MAX_DEPTH { cut_err(fail).context(TOO_DEEP).parse_next(input) } else { Ok(()) }
}

fn choice(input: &mut Input, depth: u32) -> Parsed<Term> {
    let start = start(input)?;
    let test = binary(input, 0, depth)?;
    if opt(symbol("?")).parse_next(input)?.is_none() {
        return Ok(test);
    }
    let yes = choice(input, depth + 1)?;
    require(input, ":", NO_ELSE)?;
    let no = choice(input, depth + 1)?;
    term(input, start, Form::Choice, vec![test, yes, no])
}

/// Terms joined by the operators of this level, or of tighter ones.
fn binary(input: &mut Input, level: usize, depth: u32) -> Parsed<Term> {
    let start = start(input)?;
    let mut left = unary(input, depth)?;
    'terms: loop {
        for (own_level, operators) in LEVELS.iter().enumerate().skip(level) {
            for &(text, operator) in *operators {
                if opt(symbol(text)).parse_next(input)?.is_some() {
                    let right = binary(input, own_level + 1, depth + 1)?;
                    left = term(input, start, Form::Binary(operator), vec![left, right])?;
                    continue 'terms;
                }
            }
        }
        return Ok(left);
    }
}

fn unary(input: &mut Input, depth: u32) -> Parsed<Term> {
    let start = start(input)?;
    check_depth(input, depth)?;
    match opt(one_of(['!', '-', '('])).parse_next(input)? {
        Some('(') => {
            let inner = choice(input, depth + 1)?;
            require(input, ")", UNCLOSED).map(|()| inner)
        }
        Some(sign) => {
            let inner = unary(input, depth + 1)?;
            term(input, start, if sign == '!' { Form::Not } else { Form::Negate }, vec![inner])
        }
        None => {
            let named = |input: &mut Input| named(input, depth);
            let fixed = alt((number, quoted)).map(|value| (Form::Fixed(value), Vec::new()));
            let (form, parts) = cut_err(alt((fixed, named))).context(NO_VALUE).parse_next(input)?;
            term(input, start, form, parts)
        }
    }
}

fn number(input: &mut Input) -> Parsed<Value> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let text = (digits, opt(exponent)).take().parse_next(input)?;
    Ok(text.parse().map_or_else(|_| Value::Float(text.parse().unwrap_or(f64::NAN)), Value::Int))
}

fn quoted(input: &mut Input) -> Parsed<Value> {
    let rest = terminated(take_till(0.., '\''), cut_err('\'').context(UNQUOTED));
    preceded('\'', rest).map(|text: &str| Value::Text(text.into())).parse_next(input)
}

/// A truth, a key or a call.
fn named(input: &mut Input, depth: u32) -> Parsed<(Form, Vec<Term>)> {
    let name = take_while(1.., is_in_name).parse_next(input)?;
    if let Ok(truth) = name.parse() {
        return Ok((Form::Fixed(Value::Bool(truth)), Vec::new()));
    }
    if opt(symbol("(")).parse_next(input)?.is_none() {
        return Ok((Form::Key(u32::MAX), Vec::new()));
    }
    let mut arguments = Vec::new();
    if opt(symbol(")")).parse_next(input)?.is_none() {
        arguments =
            separated(1.., |input: &mut Input| choice(input, depth + 1), symbol(",")).parse_next(input)?;
        require(input, ")", UNCLOSED)?;
    }
    Ok((Form::Call(Function::Time), arguments))
}
