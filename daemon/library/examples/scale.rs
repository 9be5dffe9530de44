//! Fills a library with generated chunks and vectors, for the benchmarks: `scale STATE_FOLDER CHUNKS`.
//!
//! Words follow Zipf's law, so the commonest are in most chunks, as in real text. Stop the daemon first.

#[path = "../tests/library/in_process.rs"]
mod in_process;

use std::{env, error::Error, fs, path::Path, sync::Arc};

use futures_util::TryStreamExt;
use rabbithole_library::{
    Library, Settings,
    store::{
        Body, Chunk, DocumentStore, Identity, KeywordIndex, NewDocument, SqliteStore, Store, VectorIndex,
    },
    text::{Language, index_terms},
};
use rabbithole_wire::library::{Category, Metadata, NewJob, Source};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CHUNKS_PER_DOCUMENT: u64 = 1000;
const WORDS_PER_CHUNK: usize = 150;
const VOCABULARY: f64 = 200_000.0;
const COMMONEST: &str = "the of and to in is that for with as system data time model value result process \
                         method number function state memory network energy structure error pressure signal";

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [state, chunks] = &arguments[..] else { return Err("usage: scale STATE_FOLDER CHUNKS".into()) };
    seed(&std::path::absolute(state)?, chunks.parse()?).await
}

async fn seed(state: &Path, wanted: u64) -> Result<()> {
    // One real ingest fetches the model and settles which space the vectors are in.
    let settings = Settings::default().with_environment(|name| env::var(name).ok());
    let library = Library::open(state, settings, Arc::new(in_process::InProcess));
    library.start();
    let spooled = library.spool_folder()?.join("seed");
    fs::write(&spooled, "The rest of this library is generated.")?;
    let source = Source::Upload { spooled, name: "seed.txt".into(), origin: None };
    library.ingest(NewJob { job_id: "seed".into(), source, media_type: None }).await?;
    let job = library.wait("seed").try_collect::<Vec<_>>().await?.pop();
    library.close().await;

    let store = SqliteStore::open(state).await?;
    let corpus = store.corpus().await?;
    let space = corpus.space.ok_or_else(|| format!("nothing was embedded: {job:?}"))?;
    let mut random = fastrand::Rng::with_seed(corpus.chunks);
    for first in (corpus.chunks..wanted).step_by(CHUNKS_PER_DOCUMENT as usize) {
        let count = CHUNKS_PER_DOCUMENT.min(wanted - first) as usize;
        store.put_document(&document(first, count, &mut random), None).await?;
        let mut vector = || Some((0..space.dimensions).map(|_| random.f32() - 0.5).collect());
        let vectors: Vec<_> = store.unembedded(count).await?.into_iter().map(|id| (id, vector())).collect();
        store.put_vectors(&space, &vectors).await?;
        eprint!("\r{} chunks", first + count as u64);
    }
    eprintln!();
    store.close().await;
    Ok(())
}

fn document(number: u64, chunks: usize, random: &mut fastrand::Rng) -> NewDocument {
    let name = format!("generated-{number}");
    let chunk = |_| {
        let content = sentence((0..WORDS_PER_CHUNK).map(|_| VOCABULARY.powf(random.f64()) as usize));
        Chunk { terms: index_terms(Language::ENGLISH, &content), content, line: 1, ..Chunk::default() }
    };
    NewDocument {
        identity: Identity {
            id: name.clone(),
            origin: format!("upload:{name}"),
            source: name,
            ..Identity::default()
        },
        title: None,
        category: Category::Text,
        metadata: Metadata::new(),
        body: Body::default(),
        chunks: (0..chunks).map(chunk).collect(),
    }
}

/// Real words for the first ranks, and syllables for the rest.
fn sentence(ranks: impl Iterator<Item = usize>) -> String {
    let commonest: Vec<_> = COMMONEST.split(' ').collect();
    let mut text = String::new();
    for mut rank in ranks {
        if let Some(word) = commonest.get(rank - 1) {
            text.push_str(word);
            rank = 0;
        }
        while rank > 0 {
            text.extend([b"bdfgklmnprtvz"[rank % 13], b"aiou"[rank / 13 % 4]].map(char::from));
            rank /= 52;
        }
        text.push(' ');
    }
    text.trim_end().to_owned()
}
