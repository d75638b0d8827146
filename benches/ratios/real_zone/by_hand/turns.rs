//! The loop that gives each beast its turn.

use super::*;

pub struct ByHand {
    beasts: Vec<Beast>,
    /// Who thinks on each of the four ticks of a think interval.
    turns: [Vec<u32>; 4],
    woken: Vec<u32>,
    tick: Tick,
}

impl ByHand {
    pub fn new(game: &mut Game<()>) -> ByHand {
        let beast = |id: u32| Beast {
            id,
            state: NpcState::Idle,
            doing: Doing::Nothing,
            done: false,
            woken: false,
            owes_alert: false,
            waypoint: 0,
            target: NO_ONE,
            switched_at: 0,
            flips: 0,
            howl_at: NEVER,
            threats: Vec::new(),
            anchor: game.places[id as usize],
            home: game.places[id as usize],
            roams_to: None,
            random: Random::new(SEED, u64::from(id) + 1),
        };
        let fade = |ticks: u32| libm::exp(libm::log1p(-0.05) * (f64::from(ticks) / 20.0));
        ByHand {
            beasts: (0..NPCS).map(beast).collect(),
            turns: [0, 1, 2, 3].map(|turn| (0..NPCS).filter(|&id| turn_of(id) % 4 == turn).collect()),
            woken: Vec::new(),
            tick: Tick {
                now: 0,
                sight: Sight::new(&game.places, game.factions),
                fades: (0..4 * FORGET_TICKS).map(fade).collect(),
                seen: Vec::new(),
                events: Vec::new(),
                alarms: vec![Vec::new(); 128],
                is_leashing: vec![false; NO_ONE as usize],
                turned: Vec::new(),
                holders: vec![Vec::new(); NO_ONE as usize],
            },
        }
    }

    fn wake(&mut self, id: u32) {
        if !std::mem::replace(&mut self.beasts[id as usize].woken, true) {
            self.woken.push(id);
        }
    }

    /// Has all who fight one that is going home let it go.
    fn let_go(&mut self, leaver: u32) {
        for id in std::mem::take(&mut self.tick.holders[leaver as usize]) {
            let threats = &mut self.beasts[id as usize].threats;
            if let Some(index) = threats.iter().position(|threat| threat.source == leaver) {
                threats.remove(index);
                self.wake(id);
            }
        }
    }

    fn take_hit(&mut self, from: u32, to: u32, game: &mut Game<()>) {
        if let Some(attacker) = self.beasts.get_mut(from as usize)
            && let Some(threat) = attacker.threats.iter_mut().find(|threat| threat.source == to)
        {
            threat.touched_at = self.tick.now;
        }
        let Some(victim) = self.beasts.get_mut(to as usize) else { return };
        if victim.state == NpcState::Leashing {
            return game.heal(to, 1.0);
        }
        if self.tick.is_leashing[from as usize] {
            return;
        }
        let is_first = victim.threats.is_empty();
        victim.add_threat(from, 10.0, true, &mut self.tick);
        if is_first {
            self.wake(to);
        }
    }
}

impl Minds for ByHand {
    type Ticket = ();

    fn tick(&mut self, game: &mut Game<()>, news: &[News<()>]) {
        let now = game.tick as u32;
        self.tick.now = now;
        self.tick.sight.update(&game.places);
        for news in news {
            match *news {
                News::Hit { from, to } => self.take_hit(from, to, game),
                News::Done { npc, .. } => {
                    let beast = &mut self.beasts[npc as usize];
                    beast.done = true;
                    if matches!(beast.doing, Doing::Casting(_)) {
                        self.tick.events.push((npc, b'A', 1));
                    }
                    self.wake(npc);
                }
            }
        }
        while let Some(id) = self.tick.alarms[now as usize % 128].pop() {
            let beast = &self.beasts[id as usize];
            if beast.owes_alert || beast.howl_at == now || beast.doing == (Doing::Dazed { until: now }) {
                self.wake(id);
            }
        }
        for &id in &self.turns[now as usize % 4] {
            let beast = &mut self.beasts[id as usize];
            if !beast.woken && (now > 0 || turn_of(id) == 0) {
                beast.think(&mut self.tick, game);
            }
        }
        for id in self.woken.drain(..) {
            let beast = &mut self.beasts[id as usize];
            beast.woken = false;
            beast.think(&mut self.tick, game);
        }
        while let Some(id) = self.tick.turned.pop() {
            self.tick.is_leashing[id as usize] = self.beasts[id as usize].state == NpcState::Leashing;
            self.let_go(id);
        }
        for (id, kind, detail) in self.tick.events.drain(..) {
            game.note(id, kind, detail);
        }
    }
}
