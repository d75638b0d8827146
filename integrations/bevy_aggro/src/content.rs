//! Content as assets: files are compiled together, at first and whenever one changes.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use aggro::{Diagnostics, Loader};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetEvent, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use crate::roster::{self, Roster};
use crate::{Aggro, GameNodes, Problem};

/// One RON file, unparsed: it may name things in other files, so it cannot be checked alone.
///
/// Loading by type takes any extension. An untyped load, and Bevy's asset processor, take `.aggro.ron`. They take
/// `.ron` too, unless the game has a loader of its own for that.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ContentFile {
    name: String,
    bytes: Vec<u8>,
}

impl ContentFile {
    /// RON from memory. Diagnostics call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> ContentFile {
        ContentFile { name: name.into(), bytes: text.into() }
    }
}

/// The files that make up the content. Changing the list reloads, once all of them are there.
#[derive(Resource, Clone, Debug, Default)]
pub struct ContentFiles(pub Vec<Handle<ContentFile>>);

/// Out: the director has begun to run new content. Zones can be added from now on.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ContentLoaded {
    /// What loaded, but looks like a mistake.
    pub warnings: Diagnostics,
}

#[derive(TypePath)]
pub(crate) struct ContentFileLoader {
    extensions: &'static [&'static str],
}

impl ContentFileLoader {
    /// The asset processor goes by extension alone, and drops a file that no loader claims. But the last loader to
    /// claim an extension gets it, so this leaves `ron` to a loader of the game's own that has it already.
    pub fn new(server: &AssetServer) -> ContentFileLoader {
        let owner = pin!(server.get_asset_loader_with_extension("ron"));
        let is_free = matches!(owner.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)));
        ContentFileLoader { extensions: if is_free { &["aggro.ron", "ron"] } else { &["aggro.ron"] } }
    }
}

impl AssetLoader for ContentFileLoader {
    type Asset = ContentFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<ContentFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(ContentFile::new(context.path().to_string(), bytes))
    }

    fn extensions(&self) -> &[&str] {
        self.extensions
    }
}

pub(crate) fn request(world: &mut World, paths: &[String]) {
    let Some(server) = world.get_resource::<AssetServer>().cloned() else { return };
    let mut handles = Vec::new();
    for path in paths {
        // `load` panics on a malformed path.
        match AssetPath::try_parse(path) {
            Ok(parsed) => handles.push(server.load(parsed)),
            Err(error) => Problem::Unreadable { path: path.clone(), reason: error.to_string() }.report(world),
        }
    }
    world.get_resource_or_init::<ContentFiles>().0.extend(handles);
}

pub(crate) fn report_unreadable(
    mut failures: MessageReader<AssetLoadFailedEvent<ContentFile>>,
    mut commands: Commands,
) {
    for failure in failures.read() {
        let problem =
            Problem::Unreadable { path: failure.path.to_string(), reason: failure.error.to_string() };
        commands.queue(|world: &mut World| problem.report(world));
    }
}

pub(crate) fn is_stale(
    mut events: MessageReader<AssetEvent<ContentFile>>,
    files: Res<ContentFiles>,
    nodes: Res<GameNodes>,
) -> bool {
    let mut is_stale = files.is_changed() || nodes.is_changed();
    // Every event is read, so that none causes a second reload on the next frame.
    for event in events.read() {
        is_stale |= files.0.iter().any(|file| event.is_added(file) || event.is_modified(file));
    }
    is_stale
}

pub(crate) fn reload(world: &mut World) {
    let Some(loader) = loader(world) else { return };
    let content = match loader.load() {
        Ok(content) => content,
        Err(diagnostics) => return Problem::Content { diagnostics }.report(world),
    };
    roster::release_changed(world);
    let warnings = content.warnings().clone();
    match Aggro::with_host(world, |director, host| director.reload(host, content)) {
        Some(Ok(())) => {
            if !warnings.is_empty() {
                tracing::warn!("{warnings}");
            }
            world.get_resource_or_init::<Roster>().admit_waiting();
            world.write_message(ContentLoaded { warnings });
        }
        Some(Err(error)) => Problem::Reload { error }.report(world),
        None => {}
    }
}

/// `None` while there are no files, or some have yet to arrive.
fn loader(world: &World) -> Option<Loader> {
    let files = &world.get_resource::<ContentFiles>().filter(|files| !files.0.is_empty())?.0;
    let assets = world.get_resource::<Assets<ContentFile>>()?;
    let mut loader = Loader::from(world.get_resource::<GameNodes>()?.registry.clone());
    let settings = world.get_resource::<Aggro>()?.settings();
    loader.default_units(settings.units_per_metre, settings.up);
    for (index, handle) in files.iter().enumerate() {
        if !files[..index].contains(handle) {
            let file = assets.get(handle)?;
            loader.text(&file.name, &file.bytes);
        }
    }
    Some(loader)
}
