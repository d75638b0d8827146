//! A sweep as aligned text.

use std::io;

use super::{Combination, percent, seeds};
use crate::base::Rounded;
use crate::cli::terminal::Output;
use crate::testing::report::Replay;
use crate::testing::sweep::{Deaths, Figures, Share, Times};

type Row = Vec<String>;

pub(super) fn print(
    scenario: &str,
    all: &[Combination],
    replay: &Replay,
    out: &mut Output,
) -> io::Result<()> {
    for (index, combination) in all.iter().enumerate() {
        let figures = &combination.figures;
        if index > 0 {
            out.line("")?;
        }
        let changes: String = combination.changes.iter().map(|change| format!(", {change}")).collect();
        out.line(&format!("{scenario}{changes}: {}", seeds(figures)))?;
        print_rows("outcome|runs|first seed", outcomes(figures), out)?;
        let npcs = figures.npcs.iter().map(|(name, deaths)| death_row(name, deaths, &deaths.time_to_die));
        print_rows("npc|dies in|time to die|5th|95th|fastest (seed)|slowest (seed)", npcs.collect(), out)?;
        let players = figures.players.iter().map(|(name, deaths)| death_row(name, deaths, &deaths.died_at));
        print_rows("player|dies in|dies at|5th|95th|earliest (seed)|latest (seed)", players.collect(), out)?;
        print_rows("ability|damage a run|least (seed)|most (seed)", damage(figures), out)?;
        out.line("")?;
        out.line(&format!("  replay: {}", combination.replay(scenario, replay)))?;
    }
    Ok(())
}

fn outcomes(figures: &Figures) -> Vec<Row> {
    let row = |name: &str, share: &Share| {
        vec![
            name.into(),
            percent(share.share),
            share.first_seed.map_or(String::new(), |seed| seed.to_string()),
        ]
    };
    let mut rows = vec![row("wipes", &figures.wipes), row("leashes", &figures.leashes)];
    if figures.unfinished.runs > 0 {
        rows.push(row("out of time, still fighting", &figures.unfinished));
    }
    if figures.failures.runs > 0 {
        rows.push(row("failed expectations", &figures.failures));
    }
    rows
}

fn death_row(name: &str, deaths: &Deaths, times: &Option<Times>) -> Row {
    let mut row = vec![name.into(), percent(deaths.died.share)];
    if let Some(Times { p5, median, p95, extremes, .. }) = times {
        row.extend([median, p5, p95].map(|seconds| format!("{seconds:.2}")));
        row.push(format!("{:.2} ({})", extremes.min, extremes.min_seed));
        row.push(format!("{:.2} ({})", extremes.max, extremes.max_seed));
    }
    row
}

fn damage(figures: &Figures) -> Vec<Row> {
    let mut rows = Vec::new();
    for (ability, damage) in &figures.damage {
        let extremes = damage.extremes;
        rows.push(vec![
            ability.clone(),
            Rounded(damage.mean).to_string(),
            format!("{} ({})", Rounded(extremes.min), extremes.min_seed),
            format!("{} ({})", Rounded(extremes.max), extremes.max_seed),
        ]);
    }
    rows
}

/// The first column is set to the left, and the rest to the right. `headings` has a `|` between each two.
fn print_rows(headings: &str, mut rows: Vec<Row>, out: &mut Output) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, headings.split('|').map(String::from).collect());
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    out.line("")?;
    for row in &rows {
        let mut line = String::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.chars().count());
            line += &if column == 0 { format!("  {cell}{padding}") } else { format!("  {padding}{cell}") };
        }
        out.line(line.trim_end())?;
    }
    Ok(())
}
