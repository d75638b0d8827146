//! Sight and paths among box obstacles: A* over the corners that can see each other.

use glam::{Vec2, Vec3};
use petgraph::algo::astar;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;

use crate::Up;
use crate::content::Scenario;

/// How far a path stays from a corner.
const MARGIN_METRES: f32 = 0.05;

#[derive(Default)]
pub(super) struct Paths {
    pub up: Up,
    pub margin: f32,
    /// A body with no path walks as near as it can, and only then fails.
    pub are_partial: bool,
    /// Each one's lowest and highest corner, seen from above. Touching one is being blocked by it, so
    /// boxes that meet leave no seam.
    boxes: Vec<(Vec2, Vec2)>,
    /// Those of them that block sight too.
    walls: Vec<(Vec2, Vec2)>,
    corners: UnGraph<Vec2, f32>,
    /// Corners with a path between them have the same label.
    regions: Vec<usize>,
}

impl Paths {
    pub fn new(scenario: &Scenario, open_doors: &std::collections::BTreeSet<String>) -> Paths {
        let obstacles = scenario
            .obstacles
            .iter()
            .filter(|each| each.name.as_ref().is_none_or(|name| !open_doors.contains(name)));
        let up = scenario.up;
        let margin = MARGIN_METRES * scenario.units_per_metre;
        let flatten = |[a, b]: [f32; 2]| up.flatten(Vec3::new(a, b, b));
        let ends = obstacles.clone().map(|each| (flatten(each.min), flatten(each.max)));
        let mut paths = Paths {
            up,
            margin,
            are_partial: scenario.partial_paths,
            boxes: ends.map(|(a, b)| (a.min(b), a.max(b))).collect(),
            ..Paths::default()
        };
        paths.walls = paths
            .boxes
            .iter()
            .zip(obstacles)
            .filter(|(_, each)| each.blocks_sight)
            .map(|(&ends, _)| ends)
            .collect();
        let mut regions = UnionFind::new(4 * paths.boxes.len());
        for (min, max) in paths.boxes.clone() {
            let low = min - margin;
            let high = max + margin;
            for corner in [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)] {
                if !paths.is_blocked(corner) {
                    let node = paths.join(corner);
                    for other in paths.corners.neighbors(node) {
                        regions.union(node.index(), other.index());
                    }
                }
            }
        }
        Paths { regions: regions.into_labeling(), ..paths }
    }

    #[cfg(feature = "replay")]
    pub fn boxes(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.boxes.iter().map(|&(min, max)| (self.up.level(min), self.up.level(max)))
    }

    pub fn is_blocked(&self, at: Vec2) -> bool {
        self.boxes.iter().any(|&(min, max)| at.cmpge(min).all() && at.cmple(max).all())
    }

    /// Whether the straight line between two points touches no box.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        misses(&self.boxes, from, to)
    }

    pub fn is_in_sight(&self, from: Vec2, to: Vec2) -> bool {
        misses(&self.walls, from, to)
    }

    /// Whether there is any path between two points.
    pub fn connects(&self, from: Vec2, to: Vec2) -> bool {
        let region = |at| {
            let mut seen =
                self.corners.node_indices().filter(move |&corner| self.is_clear(at, self.corners[corner]));
            seen.next().map(|corner| self.regions[corner.index()])
        };
        self.is_clear(from, to)
            || (!self.is_blocked(to) && region(from).is_some_and(|here| region(to) == Some(here)))
    }

    /// The place beside an obstacle that is nearest to `to`, among those with a path from `from`.
    pub fn nearest_to(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let sides = self.boxes.iter().flat_map(|&(min, max)| {
            let (low, high) = (min - self.margin, max + self.margin);
            let near = to.clamp(low, high);
            [near.with_x(low.x), near.with_x(high.x), near.with_y(low.y), near.with_y(high.y)]
        });
        let mut places = Vec::from_iter(sides);
        // Of two that are as near, it takes the one on its own side.
        places.sort_by(|a, b| {
            a.distance(to).total_cmp(&b.distance(to)).then(a.distance(from).total_cmp(&b.distance(from)))
        });
        places.into_iter().find(|&place| self.connects(from, place))
    }

    /// The corners of the shortest way round, last first.
    pub fn detour(&mut self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_blocked(from) || self.is_blocked(to) {
            return None;
        }
        let start = self.join(from);
        let end = self.join(to);
        let graph = &self.corners;
        let found =
            astar(graph, start, |node| node == end, |edge| *edge.weight(), |node| graph[node].distance(to));
        let corners =
            found.map(|(_, nodes)| nodes[1..nodes.len() - 1].iter().rev().map(|&node| graph[node]).collect());
        self.corners.remove_node(end);
        self.corners.remove_node(start);
        corners
    }

    /// Adds a point to the graph, with an edge to each point that it can see.
    fn join(&mut self, at: Vec2) -> NodeIndex {
        let node = self.corners.add_node(at);
        for other in (0..node.index()).map(NodeIndex::new) {
            if self.is_clear(at, self.corners[other]) {
                self.corners.add_edge(node, other, at.distance(self.corners[other]));
            }
        }
        node
    }
}

fn misses(boxes: &[(Vec2, Vec2)], from: Vec2, to: Vec2) -> bool {
    let low = from.min(to);
    let high = from.max(to);
    let across = (to - from).perp();
    boxes.iter().all(|&(min, max)| {
        let apart = low.cmpgt(max).any() || high.cmplt(min).any();
        apart || across.dot(min.midpoint(max) - from).abs() > across.abs().dot((max - min) / 2.0)
    })
}
