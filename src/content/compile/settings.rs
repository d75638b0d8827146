//! Reads a node's settings: turns its names into indices, and plans those settings that vary.

use std::cell::RefCell;
use std::ops::{Bound, Range};

use super::Compiler;
use crate::base::{Allowed, Checks, NameKind, Note, ParamKind};
use crate::blackboard::{Key, Literal, Param, ParamType, Value, ValueKind, key_code};
use crate::content::language::elements;
use crate::content::scope::Scope;
use crate::nodes::Manifest;
use crate::npc::{KeyDeclaration, Origin, ParamPlan, Sharing, StatePlan};
use crate::syntax::{Arg, De, Form, Link, Mistake, Span, Syntax, Unlinked, read_all};

/// A setting that is a key, an expression or a range.
struct Varying {
    span: Span,
    kind: ParamKind,
    origin: Origin,
    /// The kind of the key or the expression, or `Range`.
    given: ValueKind,
}

/// Notes what one node's settings refer to. A value can be read more than once, so each is known by its place.
struct Linker<'s, 'a> {
    scope: &'s Scope<'a>,
    first_key: u32,
    first_conditions: usize,
    keys: RefCell<Vec<u32>>,
    varying: RefCell<Vec<Varying>>,
    conditions: RefCell<Vec<Syntax>>,
}

impl Link for Linker<'_, '_> {
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake> {
        match kind {
            NameKind::Param(kind) => self.link_param(kind, value.syntax),
            NameKind::Conditions => {
                let mut lists = self.conditions.borrow_mut();
                let place =
                    lists.iter().position(|list| list.span == value.syntax.span).unwrap_or_else(|| {
                        lists.push(value.syntax.clone());
                        lists.len() - 1
                    });
                Ok(Some((self.first_conditions + place) as u64))
            }
            NameKind::Key(_) if value.syntax.name() == "Key" => Err(Mistake::new(
                "this setting is itself the name of a key",
                "write the name in quotes, without `Key(..)`",
            )),
            NameKind::Key(_) if value.syntax.name() == "Expr" => Err(Mistake::new(
                "this setting is the name of a key, and cannot be an expression",
                "work it out into a key first, with `Set(key: .., value: Expr(..))`",
            )),
            NameKind::Key(wanted) => {
                let (index, kind) = self.scope.key(value.string()?, wanted)?;
                self.keys.borrow_mut().push(index);
                Ok(Some(key_code(index, kind)))
            }
            NameKind::Ability => self.scope.names.ability(value.string()?).map(Some),
            NameKind::Definition => self.scope.names.definition(value.string()?).map(Some),
        }
    }

    fn place(&self, pair: [f32; 2]) -> [f32; 3] {
        self.scope.tree.ground.place(pair)
    }
}

impl Linker<'_, '_> {
    fn link_param(&self, kind: ParamKind, syntax: &Syntax) -> Result<Option<u64>, Mistake> {
        let kinds = kinds_for(kind);
        let (origin, given) = if syntax.name() == "Key" {
            let Some(only) = syntax.only_value() else {
                return Err(Mistake::new("`Key` takes one name", "write it as `Key(\"name\")`"));
            };
            let name = De::new(only, &Unlinked).string()?;
            let (index, given) = self.scope.key(name, None)?;
            // A key whose declaration was a mistake has no index, and no true type.
            if !(kinds.is_empty() || kinds.contains(&given) || index == u32::MAX) {
                let wanted = Vec::from_iter(kinds.iter().map(|kind| format!("{kind:?}"))).join(" or ");
                return Err(Mistake::new(
                    format!("key `{name}` is of the wrong type: it holds {given:?}"),
                    format!("name a key of type {wanted}"),
                ));
            }
            (Origin::Key(index), given)
        } else if syntax.name() == "Expr" || kind == ParamKind::Score {
            match super::expressions::for_setting(self.scope, syntax, kind)? {
                Some(expr) => {
                    let given = expr.kind();
                    (Origin::Expr(Box::new(expr)), given)
                }
                None => (Origin::Key(u32::MAX), ValueKind::Float),
            }
        } else if syntax.field("start").is_some() && syntax.field("end").is_some() {
            return Err(Mistake::new("a range is not written with `..` here", "write it as `(low, high)`"));
        } else if is_range(syntax) && (kinds.is_empty() || kinds.contains(&ValueKind::Range)) {
            let Literal(Value::Range(low, high)) = De::new(syntax, &Unlinked).read()? else {
                return Ok(None);
            };
            (Origin::Range(low, high), ValueKind::Range)
        } else {
            return Ok(None);
        };
        let mut all = self.varying.borrow_mut();
        let place = all.iter().position(|each| each.span == syntax.span).unwrap_or_else(|| {
            all.push(Varying { span: syntax.span, kind, origin, given });
            all.len() - 1
        });
        Ok(Some(key_code(self.first_key + place as u32, given)))
    }
}

/// The kinds of key that can serve. Empty for any.
pub(crate) fn kinds_for(kind: ParamKind) -> &'static [ValueKind] {
    match kind {
        ParamKind::Number | ParamKind::Distance => &[ValueKind::Int, ValueKind::Float, ValueKind::Range],
        ParamKind::Count => &[ValueKind::Int, ValueKind::Range],
        ParamKind::Score => &[ValueKind::Int, ValueKind::Float],
        ParamKind::Ability => &[ValueKind::Ability],
        ParamKind::Definition => &[ValueKind::Npc],
        ParamKind::Text => &[ValueKind::Text],
        ParamKind::Place => &[ValueKind::Vector],
        ParamKind::Value => &[],
    }
}

fn is_range(syntax: &Syntax) -> bool {
    matches!(syntax.form, Form::List(_) | Form::Group { .. })
        && matches!(syntax.name(), "" | "Range")
        && syntax.len() == 2
}

/// What reading a node's settings gave.
pub(super) struct Read {
    pub checks: Checks,
    /// Its part of the program's varying settings.
    pub params: Range<usize>,
}

type Make<'a> = &'a mut dyn FnMut(De, &mut Checks, &mut Vec<StatePlan>) -> Result<(), Mistake>;

/// When a node's settings are read at run time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// Once for each run, so a range can be rolled.
    Start,
    /// Whenever it is asked, so a range would flicker.
    Asking,
}

impl<'a> Compiler<'a, '_> {
    /// Reads `part` of `node` with `make`, and reports all that is wrong with it.
    pub(super) fn read_settings(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        part: &Syntax,
        moment: Moment,
        make: Make,
        improve: &dyn Fn(&mut Mistake),
    ) -> Option<Read> {
        let linker = Linker {
            scope,
            first_key: self.keys.next_index(),
            first_conditions: self.program.conditions.len(),
            keys: RefCell::default(),
            varying: RefCell::default(),
            conditions: RefCell::default(),
        };
        let mut checks = Checks::default();
        let mut mistakes = Vec::new();
        let states_before = self.program.states.len();
        let read = read_all(part, &mut mistakes, &mut |syntax| {
            make(De::new(syntax, &linker), &mut checks, &mut self.program.states)
        });
        super::fingerprint::identify(&mut self.program.states[states_before..], &scope.path, part);
        mistakes.iter_mut().for_each(improve);
        scope.tree.report(mistakes, self.report);
        let salvaged = read?;

        let first_param = self.program.params.len();
        for varying in linker.varying.take() {
            self.plan_param(scope, node, varying, moment, &checks);
        }
        let params = first_param..self.program.params.len();
        let keys = linker.keys.take();
        self.key_uses.observed.extend(keys.iter().filter(|_| moment == Moment::Asking));
        self.note_keys(scope, node, &keys, &checks);
        let lists = linker.conditions.take();
        self.program.conditions.resize_with(linker.first_conditions + lists.len(), Vec::new);
        let picked = checks
            .notes
            .iter()
            .find(|(_, note)| *note == Note::Candidate)
            .and_then(|&(key, _)| scope.name_of(key));
        let outer = std::mem::replace(&mut self.candidate, picked.map(String::from));
        for (index, list) in (linker.first_conditions..).zip(&lists) {
            self.program.conditions[index] =
                elements(list).iter().filter_map(|guard| self.condition(scope, guard)).collect();
        }
        self.candidate = outer;

        // A setting that was a mistake has been left out, and its absence is no second mistake.
        if let std::borrow::Cow::Owned(rest) = &salvaged
            && std::ptr::eq(node, part)
        {
            checks.findings.retain(|finding| rest.locate(&finding.path) != rest.head());
        }
        let root = if std::ptr::eq(node, part) { &*salvaged } else { node };
        // A key whose declaration was a mistake has no true type to check against.
        if !scope.names_broken_key(root) {
            scope.tree.check(root, self.report, |found| {
                found.findings = std::mem::take(&mut checks.findings);
                found.warnings = std::mem::take(&mut checks.warnings);
            });
        }
        Some(Read { checks, params })
    }

    /// Reads one number of a branch or a service. `path` leads to it from `node`.
    pub(super) fn read_number<T: ParamType>(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        path: &str,
        part: &Syntax,
        allowed: Allowed,
        moment: Moment,
    ) -> Option<Param<T>> {
        let mut param = None;
        let mut make = |de: De, checks: &mut Checks, _: &mut Vec<StatePlan>| {
            checks.bounds(path, param.insert(de.read()?), allowed);
            Ok(())
        };
        self.read_settings(scope, node, part, moment, &mut make, &|_| {});
        param
    }

    /// Reads a number of a branch, within the bounds that its manifest gives.
    pub(super) fn read_own<T: ParamType>(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        manifest: &Manifest,
        name: &str,
    ) -> Option<Param<T>> {
        let allowed = manifest.setting(name)?.bounds();
        self.read_number(scope, node, name, node.field(name)?, allowed, Moment::Start)
    }

    fn plan_param(
        &mut self,
        scope: &Scope,
        node: &Syntax,
        varying: Varying,
        moment: Moment,
        checks: &Checks,
    ) {
        let key = self.keys.next_index();
        let holds_it = |arg: &&Arg| arg.value.span.holds(varying.span);
        let setting: Box<str> =
            node.args().iter().find(holds_it).map(|arg| (*arg.label).into()).unwrap_or_default();
        let most = match varying.kind {
            ParamKind::Count => Bound::Included(u32::MAX.into()),
            ParamKind::Distance => Bound::Included(f32::MAX.into()),
            _ => Bound::Unbounded,
        };
        let least = if most == Bound::Unbounded { Bound::Unbounded } else { Bound::Included(0.0) };
        let mut plan = ParamPlan {
            setting,
            key,
            origin: varying.origin,
            kind: varying.kind,
            bounds: (least, most),
            fits: None,
            rounds_down: false,
            is_rolled_by_node: false,
        };
        for &(_, note) in checks.notes.iter().filter(|(index, _)| *index == key) {
            match note {
                Note::Bounds(least, most) => plan.bounds = (least, most),
                Note::Fits(kind) => plan.fits = Some(kind),
                Note::Rolled => plan.is_rolled_by_node = true,
                _ => {}
            }
        }

        let writes = checks.notes.iter().any(|(_, note)| *note == Note::Written);
        plan.rounds_down = plan.kind == ParamKind::Count || (writes && plan.is_whole());

        let mut found = Checks::default();
        if let Origin::Range(low, high) = plan.origin {
            found.range(&plan.setting, low, plan.bounds);
            found.range(&plan.setting, high, plan.bounds);
            if plan.is_whole() && (low.fract() != 0.0 || high.fract() != 0.0) {
                found.error("", "this range must be of whole numbers", "round its ends");
            }
        }
        let is_rolled = varying.given == ValueKind::Range && plan.fits != Some(ValueKind::Range);
        if is_rolled && moment == Moment::Asking && !plan.is_rolled_by_node {
            found.error(
                "",
                format!("`{}` cannot be a range here, as it is read afresh at every think", plan.setting),
                "roll it into a key with `Set`, and write `Key(\"name\")` here",
            );
        }
        for finding in found.findings {
            self.report.error(Some(scope.tree.place(varying.span)), finding.message, finding.cure);
        }

        match &plan.origin {
            &Origin::Key(index) => {
                self.key_uses.settings.insert(index);
                self.key_uses.observed.extend((moment == Moment::Asking).then_some(index));
            }
            Origin::Expr(expr) => self.note_expression(expr, moment),
            Origin::Range(..) => {}
        }
        let hidden = KeyDeclaration::new(format!("(setting {key})"), Value::Float(0.0), Sharing::Own);
        self.keys.add(KeyDeclaration { outlives_reset: true, is_hidden: true, ..hidden }, None);
        self.program.params.push(plan);
    }

    fn note_keys(&mut self, scope: &Scope, node: &Syntax, named: &[u32], checks: &Checks) {
        // A game's node need not say which keys it writes.
        let is_game_s_own = self.registry.0.get(node.name()).is_some_and(|recipe| !recipe.is_built_in);
        let uses = if is_game_s_own { &mut self.key_uses.written } else { &mut self.key_uses.read };
        uses.extend(named);
        for &(key, note) in &checks.notes {
            match note {
                Note::Kept => self.keys.keep(key),
                Note::Written => {
                    self.key_uses.written.insert(key);
                }
                Note::Picked if self.service_keys.contains(&key) && key != Key::TARGET.index => {
                    self.report.warn(
                        scope.tree.place(node.head()),
                        format!("a service overwrites the key that this `{}` writes", node.name()),
                        "declare an Actor key in the tree's `blackboard`, and give it as `key`",
                    )
                }
                _ => {}
            }
        }
    }
}
