//! A sweep as CSV: a column for each varied field, and a row for each figure.

use std::io;

use serde::Serialize;

use super::Combination;
use crate::base::printable;
use crate::cli::terminal::Output;
use crate::testing::sweep::{Extremes, Figures, Share, Times};

/// The fields of [`Row`], in order.
const COLUMNS: &str = "figure,name,runs,share,first_seed,mean,p5,median,p95,min,min_seed,max,max_seed";

#[derive(Default, Serialize)]
struct Row {
    figure: &'static str,
    name: String,
    runs: Option<u64>,
    share: Option<f64>,
    first_seed: Option<u64>,
    mean: Option<f64>,
    p5: Option<f64>,
    median: Option<f64>,
    p95: Option<f64>,
    min: Option<f64>,
    min_seed: Option<u64>,
    max: Option<f64>,
    max_seed: Option<u64>,
}

pub(super) fn print(all: &[Combination], out: &mut Output) -> io::Result<()> {
    // `csv` quotes any cell that holds its comment mark, and many spreadsheets split cells at a semicolon.
    let mut csv = csv::WriterBuilder::new().has_headers(false).comment(Some(b';')).from_writer(Vec::new());
    let varied = all[0].changes.iter().map(|change| as_text(change.path));
    csv.write_record(varied.chain(COLUMNS.split(',').map(String::from)))?;
    for Combination { changes, figures } in all {
        let cell = |value: &str| if value.parse::<f64>().is_ok() { value.into() } else { as_text(value) };
        let values: Vec<String> = changes.iter().map(|change| cell(change.value)).collect();
        for row in rows(figures) {
            csv.serialize((&values, row))?;
        }
    }
    csv.flush()?;
    out.lines(&String::from_utf8_lossy(csv.get_ref()))
}

/// A spreadsheet may take a cell that starts with no letter for a formula, a number or a date. An
/// apostrophe keeps it text. One that splits at semicolons alone heeds no quotes in the middle of a line, so
/// each part after a semicolon gets the same care.
fn as_text(name: &str) -> String {
    let guarded = |(index, part): (usize, &str)| {
        let start = if index == 0 { part } else { part.trim_start() };
        if start.starts_with(char::is_alphabetic) { part.into() } else { format!("'{part}") }
    };
    printable(name).split(';').enumerate().map(guarded).collect::<Vec<String>>().join(";")
}

fn rows(figures: &Figures) -> Vec<Row> {
    let mut rows = vec![
        Row::named("wipes", "").with_share(&figures.wipes),
        Row::named("leashes", "").with_share(&figures.leashes),
        Row::named("failures", "").with_share(&figures.failures),
        Row::named("unfinished", "").with_share(&figures.unfinished),
    ];
    for (name, deaths) in &figures.npcs {
        rows.push(Row::named("time_to_die", name).with_share(&deaths.died).with_times(&deaths.time_to_die));
    }
    for (figure, bodies) in [("npc_died_at", &figures.npcs), ("player_died_at", &figures.players)] {
        for (name, deaths) in bodies {
            rows.push(Row::named(figure, name).with_share(&deaths.died).with_times(&deaths.died_at));
        }
    }
    for (ability, damage) in &figures.damage {
        rows.push(Row {
            mean: Some(damage.mean),
            ..Row::named("damage", ability).with_extremes(damage.extremes)
        });
    }
    rows
}

impl Row {
    fn named(figure: &'static str, name: &str) -> Row {
        Row { figure, name: if name.is_empty() { String::new() } else { as_text(name) }, ..Row::default() }
    }

    fn with_share(self, share: &Share) -> Row {
        Row { runs: Some(share.runs), share: Some(share.share), first_seed: share.first_seed, ..self }
    }

    fn with_times(self, times: &Option<Times>) -> Row {
        let Some(times) = times else { return self };
        Row {
            p5: Some(times.p5),
            median: Some(times.median),
            p95: Some(times.p95),
            ..self.with_extremes(times.extremes)
        }
    }

    fn with_extremes(self, Extremes { min, min_seed, max, max_seed }: Extremes) -> Row {
        Row { min: Some(min), min_seed: Some(min_seed), max: Some(max), max_seed: Some(max_seed), ..self }
    }
}
