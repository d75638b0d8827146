//! A sweep as one HTML file, with no script.

use std::collections::{BTreeMap, BTreeSet};

use super::plot::{Axis, Marker};
use super::{Combination, percent, seeds};
use crate::base::{Rounded, printable};
use crate::testing::report::Replay;
use crate::testing::sweep::{Deaths, Figures, Share, Times};

/// The NPCs or the players, and which of their times is plotted.
struct Side {
    title: &'static str,
    about: &'static str,
    class: &'static str,
    bodies: fn(&Figures) -> &BTreeMap<String, Deaths>,
    times: fn(&Deaths) -> Option<&Times>,
}

const NPCS: Side = Side {
    title: "Time to die",
    about: "Seconds from each NPC's pull to its death. Bars count the deaths, the line runs from the 5th to the \
        95th percentile, and the dot is the median.",
    class: "npc",
    bodies: |figures| &figures.npcs,
    times: |deaths| deaths.time_to_die.as_ref(),
};

const PLAYERS: Side = Side {
    title: "Deaths by player",
    about: "How often each player dies, and at what time in the scenario.",
    class: "player",
    bodies: |figures| &figures.players,
    times: |deaths| deaths.died_at.as_ref(),
};

pub(super) fn render(scenario: &str, all: &[Combination], replay: &Replay) -> String {
    let name = text(scenario);
    let style = include_str!("page.css");
    let mut extent = seeds(&all[0].figures);
    if all.len() > 1 {
        extent = format!("{} combinations, each with {extent}", all.len());
    }
    let sections = [
        outcomes(all),
        timeline(all),
        deaths(all, &NPCS),
        deaths(all, &PLAYERS),
        damage(all),
        commands(scenario, all, replay),
    ];
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{name}: sweep</title>
<style>
{style}</style>
<header><p class="kind">Sweep</p><h1>{name}</h1><p>{extent}</p></header>
<main>
{}</main>
</html>
"#,
        sections.concat()
    )
}

/// A user's text, as HTML.
fn text(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn section(title: &str, about: &str, body: &str) -> String {
    format!("<section>\n<h2>{title}</h2>\n<p>{about}</p>\n{body}</section>\n")
}

fn card(class: &str, title: &str, headings: &str, rows: &str) -> String {
    format!(
        "<div class=\"card {class}\">{title}<table>\n<thead><tr>{headings}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>\n"
    )
}

/// The headings of the columns that say which combination a row is of.
fn varied_headings(all: &[Combination]) -> String {
    let heading = |path| format!(r#"<th class="varied">{}</th>"#, text(path).replace('.', ".<wbr>"));
    all[0].changes.iter().map(|change| heading(change.path)).collect()
}

fn row(combination: &Combination, cells: &str) -> String {
    let value = |value| format!(r#"<th class="varied" scope="row">{}</th>"#, text(value));
    let values: String = combination.changes.iter().map(|change| value(change.value)).collect();
    format!("<tr>{values}{cells}</tr>\n")
}

fn with_seed(value: impl std::fmt::Display, seed: u64) -> String {
    format!("<td>{value} <small>seed {seed}</small></td>")
}

fn meter(class: &str, share: &Share) -> String {
    let seed = share.first_seed.map_or(String::new(), |seed| format!(", first with seed {seed}"));
    let none = if share.runs == 0 { " none" } else { "" };
    format!(
        r#"<td title="{} of the runs{seed}"><span class="meter {class}{none}"><b>{}</b><span><i style="width:{:.1}%"></i></span></span></td>"#,
        share.runs,
        text(&percent(share.share)),
        share.share * 100.0
    )
}

fn outcomes(all: &[Combination]) -> String {
    let has_failures = all.iter().any(|each| each.figures.failures.runs > 0);
    let has_unfinished = all.iter().any(|each| each.figures.unfinished.runs > 0);
    let chief = all.iter().filter_map(|each| each.figures.chief.as_ref()).max().map(|chief| &chief.name);
    let mut headings = varied_headings(all) + r#"<th class="left">Wipes</th><th class="left">Leashes</th>"#;
    if has_unfinished {
        headings += r#"<th class="left">Out of time</th>"#;
    }
    if has_failures {
        headings += r#"<th class="left">An expectation fails</th>"#;
    }
    if let Some(name) = chief {
        headings += &format!(r#"<th class="left">{} dies</th><th>after</th>"#, text(name));
    }
    headings += "<th>Player deaths a run</th><th>Damage a run</th>";

    let mut rows = String::new();
    for combination in all {
        let figures = &combination.figures;
        let mut cells = meter("player", &figures.wipes) + &meter("leash", &figures.leashes);
        if has_unfinished {
            cells += &meter("damage", &figures.unfinished);
        }
        if has_failures {
            cells += &meter("damage", &figures.failures);
        }
        if let Some(name) = chief {
            let absent = Deaths::default();
            let deaths = figures.npcs.get(name).unwrap_or(&absent);
            let median =
                deaths.time_to_die.as_ref().map_or(String::new(), |times| format!("{:.2} s", times.median));
            cells += &format!("{}<td>{median}</td>", meter("npc", &deaths.died));
        }
        let deaths = figures.players.values().map(|player| player.deaths).sum::<u64>() as f64;
        let damage = figures.damage.values().map(|damage| damage.mean).sum();
        cells += &format!("<td>{:.2}</td><td>{}</td>", deaths / figures.runs as f64, Rounded(damage));
        rows += &row(combination, &cells);
    }
    let mut about =
        "The share of runs in which all the players were dead at once, and in which an NPC leashed."
            .to_owned();
    if has_unfinished {
        about += " A run that is out of time ended in mid-fight, neither won nor lost: give the scenario a longer \
            <code>duration</code>.";
    }
    section("Outcomes", &about, &card("outcomes", "", &headings, &rows))
}

fn timeline(all: &[Combination]) -> String {
    let bodies = all.iter().flat_map(|each| each.figures.npcs.values().chain(each.figures.players.values()));
    let Some(end) = bodies.filter_map(|deaths| Some(deaths.died_at.as_ref()?.p95)).reduce(f64::max) else {
        return String::new();
    };
    let axis = Axis::over(0.0, end.max(1.0));
    let mut rows = String::new();
    for combination in all {
        let mut markers = Vec::new();
        for side in [NPCS, PLAYERS] {
            for (name, deaths) in (side.bodies)(&combination.figures) {
                let Some(times) = &deaths.died_at else { continue };
                let mut label = text(name);
                if deaths.died.share < 1.0 {
                    label += &text(&format!(" {}", percent(deaths.died.share)));
                }
                markers.push(Marker { label, class: side.class, times });
            }
        }
        rows += &row(combination, &format!(r#"<td class="wide long">{}</td>"#, axis.timeline(markers)));
    }
    let headings = format!(r#"{}<th class="wide long">{}</th>"#, varied_headings(all), axis.labels(" s"));
    let about = r#"When <b class="npc">NPCs</b> and <b class="player">players</b> die. The dot is the median, and the band runs from the 5th to the 95th percentile. One who does not always die has the share of runs."#;
    section("The course of the fight", about, &card("", "", &headings, &rows))
}

/// The names of those who died, with the longest time first, and then of those who never did.
fn names_by_time<'a>(all: &'a [Combination], side: &Side) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut longest = BTreeMap::<&str, Option<f64>>::new();
    for (name, deaths) in all.iter().flat_map(|each| (side.bodies)(&each.figures)) {
        let so_far = longest.entry(name).or_default();
        if let Some(times) = (side.times)(deaths) {
            *so_far = Some(times.median.max(so_far.unwrap_or(0.0)));
        }
    }
    let (mut died, survived): (Vec<&str>, _) = longest.keys().partition(|name| longest[*name].is_some());
    died.sort_by(|a, b| longest[b].unwrap_or(0.0).total_cmp(&longest[a].unwrap_or(0.0)));
    (died, survived)
}

fn deaths(all: &[Combination], side: &Side) -> String {
    let (died, survived) = names_by_time(all, side);
    let mut body: String = died.iter().map(|name| deaths_of(name, all, side)).collect();
    if !survived.is_empty() {
        body += &format!("<p>Never died: <b>{}</b>.</p>\n", text(&survived.join(", ")));
    }
    if body.is_empty() { body } else { section(side.title, side.about, &body) }
}

fn deaths_of(name: &str, all: &[Combination], side: &Side) -> String {
    let absent = Deaths::default();
    let each: Vec<&Deaths> =
        all.iter().map(|each| (side.bodies)(&each.figures).get(name).unwrap_or(&absent)).collect();
    let extremes = || each.iter().filter_map(|deaths| Some((side.times)(deaths)?.extremes));
    let low = extremes().map(|extremes| extremes.min).fold(f64::MAX, f64::min);
    let axis = Axis::over(low, extremes().map(|extremes| extremes.max).fold(0.0, f64::max));

    let cells: Vec<String> = each.iter().map(|deaths| death_cells(deaths, &axis, side)).collect();
    let headings = format!(
        r#"<th class="left share">Dies in</th><th class="wide">{}</th><th>Median</th><th class="pair">5th to 95th</th><th class="pair">Shortest</th><th class="pair">Longest</th>"#,
        axis.labels(" s")
    );
    compared(side.class, name, all, &headings, &cells)
}

fn death_cells(deaths: &Deaths, axis: &Axis, side: &Side) -> String {
    let share = meter(side.class, &deaths.died);
    let Some(times) = (side.times)(deaths) else {
        return format!(r#"{share}<td class="wide">{}</td><td colspan="4"></td>"#, axis.row(""));
    };
    let extremes = times.extremes;
    format!(
        r#"{share}<td class="wide">{}</td><td><b>{:.2}</b></td><td>{:.2} to {:.2}</td>{}{}"#,
        axis.times(times),
        times.median,
        times.p5,
        times.p95,
        with_seed(format!("{:.2}", extremes.min), extremes.min_seed),
        with_seed(format!("{:.2}", extremes.max), extremes.max_seed),
    )
}

/// A card with a row of cells for each combination, or one row if they are all the same.
fn compared(class: &str, name: &str, all: &[Combination], headings: &str, cells: &[String]) -> String {
    let rows: String = if all.len() > 1 && cells.iter().all(|each| *each == cells[0]) {
        let columns = all[0].changes.len();
        format!("<tr><th class=\"varied any\" colspan=\"{columns}\">any</th>{}</tr>\n", cells[0])
    } else {
        all.iter().zip(cells).map(|(combination, cells)| row(combination, cells)).collect()
    };
    card(class, &format!("<h3>{}</h3>", text(name)), &(varied_headings(all) + headings), &rows)
}

fn damage(all: &[Combination]) -> String {
    let names: BTreeSet<&String> = all.iter().flat_map(|each| each.figures.damage.keys()).collect();
    let total =
        |name: &str| all.iter().filter_map(|each| Some(each.figures.damage.get(name)?.mean)).sum::<f64>();
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| total(b).total_cmp(&total(a)));
    let highest = all.iter().flat_map(|each| each.figures.damage.values()).map(|damage| damage.extremes.max);
    let axis = Axis::over(0.0, highest.fold(1.0, f64::max));
    let headings = format!(
        r#"<th class="wide">{}</th><th>Mean</th><th class="pair">Least</th><th class="pair">Most</th>"#,
        axis.labels("")
    );
    let mut body = String::new();
    for name in names {
        let cells = |combination: &Combination| match combination.figures.damage.get(name) {
            Some(damage) => format!(
                r#"<td class="wide">{}</td><td><b>{}</b></td>{}{}"#,
                axis.damage(damage),
                Rounded(damage.mean),
                with_seed(Rounded(damage.extremes.min), damage.extremes.min_seed),
                with_seed(Rounded(damage.extremes.max), damage.extremes.max_seed),
            ),
            None => {
                format!(r#"<td class="wide">{}</td><td><b>0</b></td><td colspan="2"></td>"#, axis.row(""))
            }
        };
        body += &compared("damage", name, all, &headings, &Vec::from_iter(all.iter().map(cells)));
    }
    let about = "The health that each ability takes in one run. The bar is the mean, and the line runs from the \
        least to the most.";
    if body.is_empty() { body } else { section("Damage by ability", about, &body) }
}

fn commands(scenario: &str, all: &[Combination], replay: &Replay) -> String {
    let mut rows = String::new();
    for combination in all {
        let first = |share: &Share| share.first_seed.map_or(String::new(), |seed| format!("seed {seed}"));
        let figures = &combination.figures;
        let command = text(&combination.replay(scenario, replay));
        let cells = format!(
            r#"<td>{}</td><td>{}</td><td class="left command"><code>{command}</code></td>"#,
            first(&figures.wipes),
            first(&figures.leashes)
        );
        rows += &row(combination, &cells);
    }
    let headings = varied_headings(all)
        + r#"<th>First wipe</th><th>First leash</th><th class="left command">Command</th>"#;
    let about = "Put any seed from this page in place of <code>SEED</code>, and add <code>--html FILE</code> to watch that run.";
    section("Replay a run", about, &card("", "", &headings, &rows))
}
