//! `--vary`: the combinations of values, and content with one of them.

use super::args::Sources;
use super::failure::Failure;
use super::{Cli, terminal};
use crate::Content;
use crate::content::vary::{Change, Refusal, Variants, Vary};

const MOST_COMBINATIONS: usize = 10_000;

/// Every way to take one value for each field. The last field changes fastest.
pub fn combinations(varied: &[Vary]) -> Result<Vec<Vec<Change<'_>>>, Failure> {
    let mut all = vec![Vec::new()];
    for (index, Vary { path, values }) in varied.iter().enumerate() {
        if varied[..index].iter().any(|earlier| earlier.path == *path) {
            return Err(Failure::Usage(format!("--vary names `{path}` twice: join its values with commas")));
        }
        if all.len() * values.len() > MOST_COMBINATIONS {
            return Err(Failure::Usage(format!(
                "the limit is {MOST_COMBINATIONS} combinations: give --vary fewer values"
            )));
        }
        let mut longer = Vec::new();
        for changes in &all {
            for value in values {
                longer.push([changes.as_slice(), &[Change { path, value }]].concat());
            }
        }
        all = longer;
    }
    Ok(all)
}

pub fn load(variants: &Variants, changes: &[Change]) -> Result<Content, Failure> {
    variants.load(changes).map_err(|refusal| match refusal {
        Refusal::Path(fault) => Failure::Usage(format!("--vary {fault}")),
        Refusal::Content(diagnostics) => {
            terminal::print_diagnostics(&diagnostics);
            let flags: Vec<_> = changes.iter().map(|change| format!("--vary {change}")).collect();
            Failure::Usage(format!("the content does not load with {}", flags.join(" ")))
        }
    })
}

/// Loads the content for a command that plays it once.
pub fn load_one(cli: &Cli, sources: &Sources, varied: &[Vary]) -> Result<Content, Failure> {
    let content = cli.load(sources)?;
    match &combinations(varied)?[..] {
        [changes] if changes.is_empty() => Ok(content),
        [changes] => load(&Variants::new(cli.loader(sources), content), changes),
        _ => Err(Failure::Usage("one run takes one value for each --vary: `sweep` tries several".into())),
    }
}
