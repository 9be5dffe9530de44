//! Building the daemon's parts, each from what it needs, and setting them to work.

use std::sync::{Arc, OnceLock};

use rabbithole_home::Home;
use rabbithole_library::Library;
use tokio::sync::Notify;

use crate::{
    access::Addresses,
    answering::{answers::Answers, briefing::Briefer, listen::Calls, roster::Roster, upkeep::Upkeep},
    cards::assets::ErasingLock,
    changes::Database,
    documents::{
        keeping::Keeper,
        opening::Opener,
        parsers::Parsers,
        pdfs::{cache::Cache, numbering, texts::PdfTexts},
    },
    http::app::App,
    operations::{backup::Backups, erase::Eraser, transfer::save::Saver},
    responders::{answer::Answerer, duty::Duty, forwarding, registry::Registry},
    review::enrolling,
    search::retrieval::{self, Indexer},
    settings::{LiveSettings, Settings},
    shutdown::Shutdown,
    web::Web,
};

pub async fn build(home: Home, settings: Settings, addresses: Addresses) -> anyhow::Result<Arc<App>> {
    let for_library = match home.backup() {
        // Not even what the environment names: looking spends nothing.
        Some(_) => rabbithole_library::Settings { download: false, ..Default::default() },
        None => settings.for_library(),
    };
    let (settings, shutdown, erasing) =
        (LiveSettings::new(settings), Shutdown::default(), ErasingLock::default());
    let roster = Arc::new(Roster::new(settings.clone()));
    let waker = roster.clone();
    let db = Database::open(&home, move |wakes| waker.wake(wakes)).await?;
    let library = Library::open(home.dir(), for_library, Arc::new(Parsers));
    tokio::spawn(pass_on_settings(settings.subscribe(), library.clone(), roster.clone()));

    let cache = Cache::new(home.clone(), settings.clone());
    let pdf_texts = PdfTexts {
        db: db.clone(),
        home: home.clone(),
        settings: settings.clone(),
        shutdown: shutdown.clone(),
    };
    let indexer = Indexer::new(db.clone());
    let briefer =
        Briefer { db: db.clone(), cache: cache.clone(), library: library.clone(), indexer: indexer.clone() };
    Ok(Arc::new(App {
        opener: Opener {
            db: db.clone(),
            home: home.clone(),
            cache: cache.clone(),
            pdf_texts: pdf_texts.clone(),
        },
        keeper: Keeper { db: db.clone(), home: home.clone(), library: library.clone() },
        calls: Calls { db: db.clone(), roster: roster.clone(), briefer, shutdown: shutdown.clone() },
        answers: Answers { db: db.clone(), roster: roster.clone(), home: home.clone() },
        registry: Registry {
            db: db.clone(),
            roster: roster.clone(),
            home: home.clone(),
            settings: settings.clone(),
        },
        saver: Saver { db: db.clone(), home: home.clone(), pdf_texts, erasing: erasing.clone() },
        backups: Backups {
            db: db.clone(),
            home: home.clone(),
            library: library.clone(),
            erasing: erasing.clone(),
        },
        eraser: Eraser { db: db.clone(), roster: roster.clone(), home: home.clone(), erasing },
        researcher: Default::default(),
        web: Web::locate(),
        vital_files: OnceLock::new(),
        looked_at: Notify::new(),
        home,
        addresses,
        settings,
        shutdown,
        db,
        library,
        indexer,
        roster,
        cache,
    }))
}

async fn pass_on_settings(
    mut settings: tokio::sync::watch::Receiver<Arc<Settings>>,
    library: Library,
    roster: Arc<Roster>,
) {
    while settings.changed().await.is_ok() {
        let for_library = settings.borrow_and_update().for_library();
        library.apply(for_library);
        roster.changed.notify_one();
    }
}

/// All that goes on unasked. A daemon that serves a backup does none of it.
pub fn take_up_work(app: &App) {
    let App { db, roster, settings, shutdown, .. } = app;
    let answerer = Answerer {
        briefer: app.calls.briefer.clone(),
        answers: app.answers.clone(),
        shutdown: shutdown.clone(),
    };
    let duty = Duty { db: db.clone(), roster: roster.clone(), settings: settings.clone(), answerer };
    let upkeep = Upkeep {
        db: db.clone(),
        roster: roster.clone(),
        settings: settings.clone(),
        shutdown: shutdown.clone(),
    };
    app.library.start();
    tokio::spawn(duty.keep_running());
    tokio::spawn(forwarding::keep_track(roster.clone(), settings.clone()));
    tokio::spawn(app.opener.pdf_texts.clone().resume());
    tokio::spawn(app.opener.clone().catch_up_with_folders(None));
    tokio::spawn(numbering::keep_numbering(app.opener.pdf_texts.clone()));
    tokio::spawn(app.indexer.clone().keep_current());
    tokio::spawn(retrieval::keep_embedding(db.clone(), app.library.clone()));
    tokio::spawn(app.cache.clone().keep_tidy());
    tokio::spawn(upkeep.run());
    let db = db.clone();
    tokio::spawn(async move { enrolling::catch_up(&db).await });
    tokio::spawn(app.saver.clone().discard_unfinished());
    tokio::spawn(app.eraser.clone().finish());
}
