//! Keeps the TypeScript forms of these types in step: the canvas's, and the rest of the API's.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use ts_rs::{Config, TS};

use crate::{checks::*, library::*, *};

const REFRESH: &str = "UPDATE_TYPES=1 cargo test -p rabbithole-wire";

macro_rules! declarations {
    ($($name:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&config))),*].join("\n")
    }};
}

#[rustfmt::skip]
fn for_the_canvas() -> String {
    declarations![
        serde_json::Value, Status, ErrorCode, ApiError, NewLink, Link, SignIn, SignedIn,
        Hole, AssetFile, NewHole, HolePatch, HoleQuery, HolePage, Outline, SearchQuery, SearchHit, SearchHits,
        CardPassage, Passage, Passages, OpenPassage, TrashedBranch, Trash, Erased, SignedOut, VersionQuery,
        NodeKind, NodeStatus, Colour, Rect, QuizResult, Node, NewNode, NodeAdded, NodePatch, Placement, Layout,
        BodyQuery, Bodies, Version, Versions, Rewrite, Rewritten, Citation, Citations, Backlink, Backlinks,
        Lens, Anchor, Origin, AskState, Ask, NewAsk, AskAgain, Readdress, Asked,
        Upload, HoleMade, NewDocument, DocumentAdded, DocumentSource, Paper, OpenFile, SourceFile,
        PdfText, Pdf, PdfMarkKind, PdfFragment, PdfAnchor,
        ImportedHole, Imported, ExportFormat, ExportQuery, Snapshot,
        Agent, AgentRef, TabMessage, Change, Activity, Presence, DaemonMessage, Responder, ResponderLocation,
        AskMode, Grade, Quiz, QuizSource, ReviewItem, ReviewQuery, Review, NewGrade, Scheduled, QuestionPatch, Standing, Standings,
        Preset, Found, Discovery, ResponderSettings, Host, Hosts, AttachedAgent, AttachedAgents, Following,
        ShownSettings, SettingsPatch, EndpointSettings, ResearchSources, NewResearch, Research, Researches,
        Verdict, Check, Checks, JobStatus, Stage, Category, Progress, Job, JobSummary, Jobs, DocumentSummary, DocumentPage,
    ]
}

#[rustfmt::skip]
fn for_other_clients() -> String {
    declarations![
        StopDaemon, Backup, Responders, NewCompletion, Completion, Settled, ImportPath,
        OpenSession, SessionOpened, Listen, AbandonCall, AnswerPart, AnswerOutcome, AnswerReceipt, ReadQuery,
        Event, BranchRequest, DocumentTitle, Region, ConvertRequest, PageImage, Card, Attachment, Note, QuizReport,
        Rehydration, SavedAsk, CloseReason, SessionClosed, Reading, OutlineEntry,
        IngestPdf, PdfIngested, PdfImages, PdfImage, PdfPageText,
        Source, NewJob, Enqueued, JobResult, Extraction, Artifact,
        RecallQuery, RecallMode, Recall, Hit,
        DocumentQuery, Document, Forget, Forgotten,
    ]
}

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_generated_files_are_current() {
    let files = [
        ("../../web/src/api/types.ts", for_the_canvas()),
        ("../../tests/frozen/types.txt", for_other_clients()),
    ];
    for (path, declarations) in files {
        let lines: Vec<&str> = declarations.lines().map(str::trim_end).collect();
        let current =
            format!("// Generated from daemon/wire. Refresh with: {REFRESH}\n\n{}\n", lines.join("\n"));
        if env::var_os("UPDATE_TYPES").is_some() {
            fs::write(in_crate(path), &current).unwrap();
        }
        assert!(
            fs::read_to_string(in_crate(path)).unwrap() == current,
            "{path} is out of date. Run: {REFRESH}"
        );
    }
}

#[test]
fn every_type_is_in_one_of_them() {
    let generated = for_the_canvas() + &for_other_clients();
    for file in fs::read_dir(in_crate("src")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            if let ["pub", "struct" | "enum", name, ..] = line.split(' ').collect::<Vec<_>>()[..] {
                assert!(generated.contains(&format!("export type {name} ")), "List {name} in typescript.rs");
            }
        }
    }
}
