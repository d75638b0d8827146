//! Tells content with no `Units` item which one to add, if its numbers are plainly at another scale.

use std::collections::BTreeSet;

use super::diagnostic::Report;
use super::library::Library;
use crate::rules::Named;
use crate::syntax::{De, Form, Syntax, Unlinked};

/// Settings, each with a usual value in metres.
const USUAL: [(&str, f32); 4] =
    [("acceptance_radius", 1.5), ("aggro_radius", 12.0), ("roam_radius", 6.0), ("wander_radius", 6.0)];
const USUAL_LEASH: f32 = 35.0;
const USUAL_SPEED: f32 = 5.0;

pub(super) fn warn_of_another_scale(library: &Library, report: &mut Report) {
    // The scale at which each number would be a usual one.
    let mut scales = Vec::new();
    let mut settings = BTreeSet::new();
    let mut first = None;
    for (_, item) in [Named::Definition, Named::Defaults, Named::Zone, Named::Tree]
        .iter()
        .flat_map(|&kind| library.all(kind))
    {
        item.syntax.visit(&mut |group| {
            for (setting, value, usual) in distances(group) {
                if let Ok(number) = De::new(value, &Unlinked).read::<f32>()
                    && number > 0.0
                {
                    scales.push(number / usual);
                    settings.insert(setting);
                    first.get_or_insert_with(|| (item.place(value.span), setting, number));
                }
            }
        });
    }
    let Some((place, setting, number)) = first else { return };
    scales.sort_by(f32::total_cmp);
    let (least, middle, most) = (scales[0], scales[scales.len() / 2], scales[scales.len() - 1]);
    // One odd number may be meant, unless it is very odd. Several settings that agree are not.
    let agree = settings.len() >= 3;
    let (scale, note) = if most <= 3.0 || (agree && most < 40.0 && middle <= 3.0) {
        (1.0, "")
    } else if agree && most < 40.0 {
        let nearest = libm::exp2f(libm::log2f(middle).round());
        (nearest, ", with your own count of pixels to a metre")
    } else if agree && least > 400.0 {
        (1000.0, ", with your own scale")
    } else {
        return;
    };
    let up = if scale == 1.0 { "Y" } else { "Z" };
    report.warn(
        place,
        format!(
            "these distances look like another scale: with no `Units` item, this `{setting}` of {number} is {} m",
            number / library.units.per_metre
        ),
        format!("add `Units(per_metre: {scale}, up: {up})`{note}; `up` is the axis that points at the sky, and Z in 2D"),
    );
}

fn distances(group: &Syntax) -> impl Iterator<Item = (&'static str, &Syntax, f32)> {
    let leash = group.field("leash").and_then(|leash| leash.unwrapped().field("radius"));
    let speed = group.field("attributes").and_then(|map| match &map.unwrapped().form {
        Form::Map(entries) => entries.iter().find(|(key, _)| key.text() == Some("speed")),
        _ => None,
    });
    let plain = USUAL.iter().filter_map(|&(setting, usual)| Some((setting, group.field(setting)?, usual)));
    plain
        .chain(leash.map(|radius| ("leash.radius", radius, USUAL_LEASH)))
        .chain(speed.map(|(_, speed)| ("speed", speed, USUAL_SPEED)))
}
