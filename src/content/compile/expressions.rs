//! `Expr`, `If`, and the scores of a `UtilitySelector`.

use std::ops::Bound::Unbounded;

use super::Compiler;
use super::settings::Moment;
use crate::base::{Allowed, ParamKind};
use crate::blackboard::{Param, ValueKind};
use crate::content::language::{Keyword, MARGIN};
use crate::content::scope::Scope;
use crate::expr::{Expr, Function};
use crate::npc::{AboveZero, AnyGuard, If, NodeKind, Origin, ParamPlan, Scored};
use crate::syntax::{Mistake, Syntax};
use crate::tree::Shape;

/// The text in `Expr("...")`, `If("...")` or `If(Expr("..."))`.
fn text_in(node: &Syntax) -> Result<&Syntax, Mistake> {
    match node.args() {
        [only] if matches!(&*only.label, "" | "expr") && only.value.name() == "Expr" => text_in(&only.value),
        [only] if matches!(&*only.label, "" | "expr") && only.value.text().is_some() => Ok(&only.value),
        _ => Err(Mistake::new(
            format!("`{}` takes one expression, in quotes", node.name()),
            format!("write it as `{}(\"health(Me) < 0.5\")`", node.name()),
        )),
    }
}

/// Compiles an `Expr` that a setting of this kind is given. `None` if it names a key whose declaration was a mistake.
pub(super) fn for_setting(scope: &Scope, node: &Syntax, kind: ParamKind) -> Result<Option<Expr>, Mistake> {
    use ParamKind as P;
    use ValueKind as V;
    let text = if node.text().is_some() { node } else { text_in(node)? };
    let Some(expr) = scope.expression(text, Expr::compile)? else { return Ok(None) };
    let wanted = match (kind, expr.kind()) {
        (P::Number | P::Count | P::Distance | P::Score, V::Int | V::Float) => None,
        (P::Text | P::Ability | P::Definition, V::Text) | (P::Place, V::Vector) | (P::Value, _) => None,
        (P::Place, _) => Some("a place, such as `place(TargetActor)`"),
        (P::Text | P::Ability | P::Definition, _) => Some("text, such as `a ? 'bite' : 'claw'`"),
        _ => Some("a number, such as `a ? 1 : 0`"),
    };
    if let Some(wanted) = wanted {
        return Err(wrong_type(&expr, text, wanted));
    }
    for (name, span) in expr.possible_texts() {
        let known = match kind {
            P::Ability => scope.names.ability(name),
            P::Definition => scope.names.definition(name),
            _ => break,
        };
        known.map_err(|mistake| mistake.at(scope.tree.within(text.span, span)))?;
    }
    Ok(Some(expr))
}

fn wrong_type(expr: &Expr, text: &Syntax, wanted: &str) -> Mistake {
    let message = format!("this expression is of the wrong type: it gives {:?}", expr.kind());
    Mistake::new(message, format!("make it give {wanted}")).at(text.span)
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn note_expression(&mut self, expr: &Expr, moment: Moment) {
        self.key_uses.settings.extend(expr.keys());
        self.key_uses.observed.extend(expr.keys().filter(|_| moment == Moment::Asking));
        self.program.minds_victims |= expr.calls().any(|(function, _)| function == Function::Victim);
        self.program.minds_speeds |= expr.calls().any(|(function, _)| function == Function::Speed);
    }

    pub(super) fn if_guard(&mut self, scope: &Scope, node: &Syntax) -> Option<Box<dyn AnyGuard>> {
        let compiled = text_in(node).and_then(|text| scope.expression(text, Expr::condition));
        let expr = compiled.map_err(|mistake| self.fault(scope, node, mistake)).ok()??;
        self.note_expression(&expr, Moment::Asking);
        Some(Box::new(If(expr)))
    }

    /// Has a subtree's keys that its `with` gives as expressions worked out at each entry.
    pub(super) fn plan_computed_keys(&mut self, caller: &Scope, inner: &Scope) {
        for &(key, kind, node) in &inner.computed {
            let compiled = for_setting(caller, node, ParamKind::Value).and_then(|expr| match expr {
                Some(expr) if !expr.kind().may_become(kind) => {
                    Err(wrong_type(&expr, node, &format!("{kind:?}")))
                }
                expr => Ok(expr),
            });
            let Ok(Some(expr)) = compiled.map_err(|mistake| self.fault(caller, node, mistake)) else {
                continue;
            };
            self.note_expression(&expr, Moment::Start);
            self.program.params.push(ParamPlan {
                setting: "with".into(),
                key,
                origin: Origin::Expr(Box::new(expr)),
                kind: ParamKind::Value,
                bounds: (Unbounded, Unbounded),
                fits: Some(kind),
                rounds_down: kind == ValueKind::Int,
                is_rolled_by_node: false,
            });
        }
    }

    /// Reads a `UtilitySelector`'s margin, and returns its place among the program's scores.
    pub(super) fn margin(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        keyword: &Keyword,
        item: u32,
    ) -> Option<u32> {
        let margin = self.read_score(scope, node, "margin", keyword.setting("margin")?.bounds());
        self.add_score(margin.unwrap_or(MARGIN.into()), item)
    }

    /// Gives a child of a `UtilitySelector` its score, and the hidden guard by which it takes over and is stopped.
    pub(super) fn score_branch(&mut self, scope: &Scope<'a>, node: &Syntax, item: u32, shape: &mut Shape) {
        let (score, keys) =
            self.noting_keys(|compiler| compiler.read_score(scope, node, "score", (Unbounded, Unbounded)));
        shape.weight_from = score.and_then(|score| self.add_score(score, item));
        let Some(index) = shape.weight_from else { return };

        shape.spares_own_acts = node.field("abort").is_none() && !self.in_routine;
        self.guard_keys.insert(self.program.guards.len() as u32, keys);
        shape.guards.push(self.add_guard(Box::new(AboveZero(index)), None, self.items.len() as u32 - 1));
    }

    pub(super) fn require_score(&mut self, scope: &Scope<'a>, child: &Syntax) {
        let is_branch = self.keyword(child).is_some_and(|keyword| keyword.setting("score").is_some());
        if child.written_field("score").is_none() || (is_branch && child.field("score").is_none()) {
            let cure = match self.kind_of(child) {
                None => return,
                _ if is_branch => "add `score: 0.5`, or `score: Expr(\"...\")`".into(),
                _ => format!("wrap it: `Sequence(score: 0.5, children: [{}(..)])`", child.name()),
            };
            self.fault(scope, child, Mistake::new("a child of a `UtilitySelector` needs a `score`", cure));
        }
    }

    /// Returns whether the branch's parent is a `UtilitySelector`, and reports a `score` if not.
    pub(super) fn is_scored(&mut self, scope: &Scope, node: &Syntax, parent: Option<u32>) -> bool {
        let is_scored = parent
            .map(|parent| &self.program.outline[parent as usize])
            .is_some_and(|parent| &*parent.node == "UtilitySelector" && parent.kind == NodeKind::Composite);
        if let Some(score) = node.field("score").filter(|_| !is_scored) {
            let cure = "remove it, or make this branch a direct child of one";
            self.fault(scope, score, Mistake::new("only a `UtilitySelector` reads a `score`", cure));
        }
        is_scored
    }

    fn read_score(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        name: &str,
        allowed: Allowed,
    ) -> Option<Param<f64>> {
        self.read_number(scope, node, name, node.field(name)?, allowed, Moment::Asking)
    }

    fn add_score(&mut self, score: Param<f64>, item: u32) -> Option<u32> {
        self.program.scores.push(Scored { score, item, pickers: Vec::new() });
        Some(self.program.scores.len() as u32 - 1)
    }
}
