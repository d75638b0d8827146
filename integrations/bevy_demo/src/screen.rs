//! Stands in for `DefaultPlugins`: a window, with Bevy's gizmos painted into it on the processor.
//!
//! Bevy 0.20's renderer needs Rust 1.97.1, and the plugin only 1.95. This keeps the demo at 1.95 too.

use std::num::NonZeroU32;
use std::time::Duration;

use bevy_a11y::AccessibilityPlugin;
use bevy_app::TerminalCtrlCHandlerPlugin;
use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, Assets};
use bevy_camera::Camera;
use bevy_color::{ColorToPacked, LinearRgba, Srgba};
use bevy_ecs::prelude::*;
use bevy_ecs::system::NonSendMarker;
use bevy_gizmos::prelude::*;
use bevy_gizmos::{GizmoHandles, GizmoMeshSystems, GizmoPlugin};
use bevy_input::InputPlugin;
use bevy_log::{LogPlugin, error_once};
use bevy_math::{Affine3A, Vec2, Vec3};
use bevy_time::TimePlugin;
use bevy_transform::prelude::*;
use bevy_window::{ExitSystems, Window, WindowPlugin};
use bevy_winit::{DisplayHandleWrapper, UpdateMode, WINIT_WINDOWS, WinitPlugin, WinitSettings};
use softbuffer::{Context, Surface};
use tiny_skia::{Paint, PathBuilder, Pixmap, Stroke};

use crate::level::HALF_SIZE;

const FRAME: Duration = Duration::from_millis(16);

pub fn plugin(app: &mut App) {
    let window = Window { title: "bevy_aggro".into(), ..Window::default() };
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into(),
        watch_for_changes_override: Some(true),
        ..AssetPlugin::default()
    };
    // Nothing here waits for the monitor, so a timer sets the pace.
    let pace = UpdateMode::reactive_low_power(FRAME);
    app.add_plugins((
        LogPlugin::default(),
        TaskPoolPlugin::default(),
        TimePlugin,
        TransformPlugin,
        InputPlugin,
    ))
    .add_plugins(WindowPlugin { primary_window: Some(window), ..WindowPlugin::default() })
    .add_plugins((
        TerminalCtrlCHandlerPlugin,
        AccessibilityPlugin,
        assets,
        WinitPlugin::default(),
        GizmoPlugin,
    ))
    .insert_resource(WinitSettings { focused_mode: pace, unfocused_mode: pace })
    .add_systems(Last, paint.pipe(present).after(GizmoMeshSystems).before(ExitSystems));
}

/// Returns `None` if the window has no area.
fn paint(
    window: Single<(Entity, &Window)>,
    camera: Single<&GlobalTransform, With<Camera>>,
    store: Res<GizmoConfigStore>,
    handles: Res<GizmoHandles>,
    gizmos: Res<Assets<GizmoAsset>>,
) -> Option<(Entity, Pixmap)> {
    let (entity, window) = *window;
    let size = window.physical_size();
    let mut pixmap = Pixmap::new(size.x, size.y)?;
    pixmap.fill(tiny_skia::Color::from_rgba8(20, 22, 28, 255));
    let centre = size.as_vec2() / 2.0;
    let zoom = (centre / HALF_SIZE).min_element();
    let to_pixels = Affine3A::from_translation(centre.extend(0.0))
        * Affine3A::from_scale(Vec3::new(zoom, -zoom, 1.0))
        * camera.affine().inverse();
    let mut canvas = Canvas { pixmap, to_pixels, stroke: Stroke::default() };
    for (group, handle) in handles.handles() {
        if let Some(handle) = handle
            && let Some(gizmo) = gizmos.get(handle)
            && let Some((config, _)) = store.get_config_dyn(group)
        {
            canvas.stroke.width = config.line.width * window.scale_factor();
            canvas.draw_gizmo(gizmo);
        }
    }
    Some((entity, canvas.pixmap))
}

struct Canvas {
    pixmap: Pixmap,
    to_pixels: Affine3A,
    stroke: Stroke,
}

impl Canvas {
    fn draw_gizmo(&mut self, gizmo: &GizmoAsset) {
        let buffer = gizmo.buffer();
        for (ends, colors) in buffer.list_positions.chunks(2).zip(buffer.list_colors.chunks(2)) {
            self.draw_line(ends, colors[0]);
        }
        // A NaN ends each strip.
        let mut start = 0;
        for strip in buffer.strip_positions.split(|point| point.is_nan()) {
            if let Some(&color) = buffer.strip_colors.get(start) {
                self.draw_line(strip, color);
            }
            start += strip.len() + 1;
        }
    }

    fn draw_line(&mut self, points: &[Vec3], color: LinearRgba) {
        let mut path = PathBuilder::new();
        for &point in points {
            let Vec2 { x, y } = self.to_pixels.transform_point3(point).truncate();
            if path.is_empty() {
                path.move_to(x, y);
            } else {
                path.line_to(x, y);
            }
        }
        let Some(path) = path.finish() else { return };
        let [red, green, blue, alpha] = Srgba::from(color).to_u8_array();
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, alpha);
        self.pixmap.stroke_path(&path, &paint, &self.stroke, tiny_skia::Transform::identity(), None);
    }
}

/// `NonSendMarker` keeps it on the main thread, which owns the window.
fn present(In(frame): In<Option<(Entity, Pixmap)>>, display: Res<DisplayHandleWrapper>, _: NonSendMarker) {
    let Some((entity, pixmap)) = frame else { return };
    let Some(width) = NonZeroU32::new(pixmap.width()) else { return };
    let Some(height) = NonZeroU32::new(pixmap.height()) else { return };
    let shown = WINIT_WINDOWS.with_borrow(|windows| {
        let Some(window) = windows.get_window(entity) else { return Ok(()) };
        // Bevy only lends its window, so the surface cannot be kept for the next frame.
        let mut surface = Surface::new(&Context::new(&display.0)?, &**window)?;
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        for (pixel, rgba) in buffer.iter_mut().zip(pixmap.data().chunks_exact(4)) {
            *pixel = u32::from_be_bytes([0, rgba[0], rgba[1], rgba[2]]);
        }
        buffer.present()
    });
    if let Err(error) = shown {
        error_once!("cannot draw to the window: {error}");
    }
}
