//! Draws one run from a seed: whom to go after, who comes, what ground they find, and how the world misbehaves.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::bot::{Bot, Habit, PLAIN_HABITS, Role};
use super::places::{open_place, post, rounded};
use super::plan::{Line, Plan};
use super::stage::{Spot, Stage};
use crate::base::{Fingerprint, Random};
use crate::content::{ActorSpec, Step};
use crate::testing::paths::Paths;
use crate::{Attitude, Content, Tier};

/// Enough for a player to outlast any fight, so that the late phases are reached.
const STURDY_HEALTH: f64 = 1e6;

/// How hard a party hits. One who comes alone takes one of the first four, and so has time for a kill.
const SECONDS_TO_KILL: [f64; 7] = [13.0, 16.0, 20.0, 30.0, 45.0, 70.0, 200.0];

pub(super) struct Party {
    pub plan: Plan,
    pub bots: Vec<Bot>,
    /// When the last of them has left, in seconds.
    pub leaves_at: f64,
}

pub(super) fn draw(stage: &Stage, seed: u64, content: &Content) -> Party {
    // Each stage gets other parties, even from the same seeds.
    let name = if stage.is_arena { &stage.scenario.npcs[0].name } else { &stage.scenario.name };
    let salt = Fingerprint::of(name.as_bytes());
    let mut random = Random::new(seed, salt);
    // Many exploits work only for a player who comes alone. So every other run is one of those, each habit in turn.
    let (fighters, cheats) = (&Habit::VARIANTS[1..], &Habit::VARIANTS[PLAIN_HABITS..]);
    let loner =
        seed.is_multiple_of(2).then(|| fighters[((seed / 2 + salt / 2) % fighters.len() as u64) as usize]);
    let mut plan = Plan::of(stage);
    plan.world.seed = seed;
    let mut spot = random.pick(&stage.spots).clone();
    // A leash that is all but endless is no use to stand beyond.
    spot.leash = spot.leash.min(100.0 * plan.world.units_per_metre);
    let leaves_at = random.between(if loner.is_some() { 45.0 } else { 25.0 }, 75.0).round();
    let kept = keep_setup(stage, &mut plan);
    misbehave(&mut plan, &spot, leaves_at, content, &mut random);

    let count = *random.pick(&[1, 1, 2, 2, 3, 4, 5]);
    let (mut habits, plain) = match loner {
        Some(habit) => (vec![habit], 0),
        None => ((0..count).map(|_| *random.pick(cheats)).collect(), *random.pick(&[0, 1, 1, 2, 3, 4])),
    };
    let plain = kept.len().saturating_sub(habits.len()).max(plain);
    habits.extend([Habit::Tank, Habit::Dealer, Habit::Healer, Habit::Dealer].iter().cycle().take(plain));
    let posts =
        Vec::from_iter(habits.iter().map(|&habit| post(habit, stage, &spot, &mut plan.world, &mut random)));

    let paths = Paths::new(&plan.world, &BTreeSet::new());
    let faction = match kept.first() {
        Some(owner) => owner.faction.clone(),
        None => faction(stage, &spot, content, &mut random),
    };
    let health = random.chance(0.75).then_some(STURDY_HEALTH);
    let seconds_to_kill = *random.pick(&SECONDS_TO_KILL[..if loner.is_some() { 4 } else { 7 }]);
    let (share, bearing) = (1.0 / seconds_to_kill / habits.len() as f64, random.length(0.0, 360.0));
    let mut names = BTreeSet::from_iter(plan.world.npcs.iter().map(|npc| npc.name.clone()));
    names.extend(kept.iter().map(|actor| actor.name.clone()));
    plan.world.actors.clear();
    let mut bots = Vec::new();
    for (index, (habit, post)) in habits.into_iter().zip(posts).enumerate() {
        let world = &plan.world;
        let distance = random.length(8.0, 22.0) * world.units_per_metre;
        let wanted = world.up.offset(spot.at.into(), bearing + random.length(-30.0, 30.0), distance);
        let at = post.filter(|_| random.chance(0.75)).unwrap_or(open_place(&paths, spot.at, wanted.into()));
        let actor = kept.get(index).cloned().unwrap_or_else(|| {
            let word: &str = habit.into();
            let mut numbered =
                (1..).map(|count| if count == 1 { word.into() } else { format!("{word}{count}") });
            let name: String = numbered.find(|name: &String| names.insert(name.clone())).unwrap_or_default();
            ActorSpec { faction: faction.clone(), ..ActorSpec::player(&name, [0.0; 3]) }
        });
        let role = Role { habit, post, spot: spot.clone(), share, leaves_at };
        bots.push(Bot::new(&actor.name, role, Random::new(seed, random.between(0.0, 1e15) as u64)));
        let actor = ActorSpec { at: rounded(at, world), health: health.or(actor.health), ..actor };
        plan.world.actors.push(actor);
    }
    plan.lines.sort_by_key(|line| line.tick);
    Party { plan, bots, leaves_at }
}

/// Copies the steps that set the scenario up, and returns the players that those steps, or pets, need.
fn keep_setup(stage: &Stage, plan: &mut Plan) -> Vec<ActorSpec> {
    use Step as S;
    let base = &stage.scenario;
    let mut needed = BTreeSet::from_iter(base.npcs.iter().filter_map(|npc| npc.owner.as_deref()));
    for ((time, step), text) in base.script.iter().zip(&base.script_text) {
        let is_about_bodies =
            matches!(step, S::Signal { .. } | S::SetKey { .. } | S::SetTag { .. } | S::SetStat { .. })
                || matches!(step, S::SetPatrol { .. } | S::SetStance { .. } | S::SetDifficulty { .. });
        if is_about_bodies
            || (step.bodies().is_empty() && !step.is_expectation() && !matches!(step, S::ProbeAll))
        {
            needed.extend(step.bodies().into_iter().map(|(_, name)| name));
            plan.lines.push(Line { tick: plan.world.tick_at(*time), text: text.clone(), step: step.clone() });
        }
    }
    base.actors.iter().filter(|actor| needed.contains(&*actor.name)).cloned().collect()
}

fn misbehave(plan: &mut Plan, spot: &Spot, until: f64, content: &Content, random: &mut Random) {
    let mut steps = vec!["Reload".to_owned(), "SaveAndRestore".to_owned()];
    steps.extend(
        spot.npc.iter().map(|npc| format!("RefuseCasts(npc: {npc:?}, seconds: {})", random.pick(&[1, 3, 8]))),
    );
    for text in steps {
        for _ in 0..*random.pick(&[0, 0, 0, 0, 1, 3]) {
            let tick = plan.world.tick_at(random.between(1.0, until));
            plan.lines.extend(Line::new(tick, text.clone(), content, plan.world.up));
        }
    }
    if random.chance(0.25) {
        plan.world.path_delay = *random.pick(&[0.1, 0.2, 0.5]);
    }
    plan.world.partial_paths |= random.chance(0.25);
    if random.chance(0.15) {
        (plan.world.tier, plan.world.players) =
            (*random.pick(&[Tier::Hard, Tier::Mythic]), *random.pick(&[1, 5, 20]));
    }
}

/// That of one of the scenario's players. Players often turn on a friend, too, and are then outlaws.
fn faction(stage: &Stage, spot: &Spot, content: &Content, random: &mut Random) -> Option<String> {
    let usual = match &stage.scenario.actors[..] {
        [] => Some("players".into()),
        actors => random.pick(actors).faction.clone(),
    };
    let is_friend =
        content.factions().attitude(spot.faction.as_deref(), usual.as_deref()) == Attitude::Friendly;
    if is_friend && random.chance(0.6) { Some("outlaws".into()) } else { usual }
}
