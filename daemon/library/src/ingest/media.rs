//! Audio and video: their own subtitles if they have any, else a transcription in pieces.

use std::path::Path;

use rabbithole_wire::library::{Category, Stage};
use serde_json::Value;
use tokio::{fs, process::Command};

use super::{
    program::{FFMPEG, FFPROBE},
    queue::Reporter,
    read::{Input, Reading},
    run::scratch_folder,
    transcriber::Transcriber,
    transcript::{Segment, parse_subtitles, to_reading},
};
use crate::{Error, Result, engine::Engine};

/// Endpoints refuse a sliver, such as the end of a recording that is a hair over a whole piece.
const SHORTEST_PIECE_SECONDS: f64 = 0.2;
/// No playlists, which would have ffmpeg open other files and addresses.
const CONTAINERS: &str = "aac,ac3,aiff,amr,ape,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav";
const TEXT_SUBTITLES: [&str; 5] = ["subrip", "webvtt", "mov_text", "ass", "ssa"];

pub async fn read(engine: &Engine, input: &Input, reporter: &Reporter<'_>) -> Result<Reading> {
    let report = FFPROBE
        .run(&input.name, |command| {
            open(command, input).args(["-show_format", "-show_streams", "-of", "json"])
        })
        .await?;
    let probe: Value = serde_json::from_str(&report).map_err(Error::internal)?;
    let stream = |wanted: fn(&Value) -> bool| {
        probe["streams"].as_array().into_iter().flatten().find(|stream| wanted(stream))
    };
    let audio = stream(|stream| stream["codec_type"] == "audio");
    // An album's cover is a video stream too.
    let video =
        stream(|stream| stream["codec_type"] == "video" && stream["disposition"]["attached_pic"] != 1);
    // Forced subtitles cover only the lines spoken in another language.
    let subtitles = stream(|stream| {
        TEXT_SUBTITLES.iter().any(|codec| stream["codec_name"] == *codec)
            && stream["disposition"]["forced"] != 1
    });
    let segments = match (subtitles, audio) {
        (Some(subtitles), _) => extract_subtitles(input, &subtitles["index"]).await?,
        (None, Some(_)) => transcribe(engine, input, reporter).await?,
        (None, None) => {
            return Err(Error::invalid(format!(
                "“{}” has no sound and no subtitles. Check that it is the right file.",
                input.name
            )));
        }
    };
    let mut reading = to_reading(if video.is_some() { Category::Video } else { Category::Audio }, &segments);
    reading.title = probe["format"]["tags"]["title"].as_str().map(str::to_owned);
    describe(&mut reading, &probe["format"], audio.unwrap_or(&Value::Null), video.unwrap_or(&Value::Null));
    Ok(reading)
}

fn describe(reading: &mut Reading, format: &Value, audio: &Value, video: &Value) {
    let number = |value: &Value| value.as_str().and_then(|text| text.parse::<serde_json::Number>().ok());
    reading.describe("duration", number(&format["duration"]));
    reading.describe("bitrate", number(&format["bit_rate"]));
    reading.describe("sampleRate", number(&audio["sample_rate"]));
    for (key, value) in [
        ("format", &format["format_name"]),
        ("codec", &audio["codec_name"]),
        ("channels", &audio["channels"]),
        ("videoCodec", &video["codec_name"]),
        ("width", &video["width"]),
        ("height", &video["height"]),
    ] {
        reading.describe(key, value.clone());
    }
}

fn open<'a>(command: &'a mut Command, input: &Input) -> &'a mut Command {
    command
        .args(["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i"])
        .arg(&input.path)
}

async fn extract_subtitles(input: &Input, stream: &Value) -> Result<Vec<Segment>> {
    let arguments = ["-map", &format!("0:{stream}"), "-f", "srt", "-"];
    Ok(parse_subtitles(&FFMPEG.run(&input.name, |command| open(command, input).args(arguments)).await?))
}

async fn transcribe(engine: &Engine, input: &Input, reporter: &Reporter<'_>) -> Result<Vec<Segment>> {
    let endpoint = &engine.settings().transcription;
    if endpoint.url.is_none() {
        return Err(Error::invalid(format!(
            "“{}” has to be transcribed. Set `url` under [library.transcription] in config.toml to an \
             OpenAI-compatible service, or ingest its subtitles instead.",
            input.name
        )));
    }
    let transcriber = Transcriber::new(engine, endpoint)?;
    let folder = scratch_folder(engine)?;
    let pieces = cut(input, folder.path(), transcriber.piece_seconds()).await?;
    let mut segments = Vec::new();
    for (done, Piece { file, start, end }) in pieces.iter().enumerate() {
        reporter.step(Stage::Transcribing, done, pieces.len()).await?;
        let sound = fs::read(folder.path().join(file)).await.map_err(Error::storage)?;
        let heard = transcriber.hear(&sound).await?;
        match heard.segments.filter(|timed| !timed.is_empty()) {
            Some(timed) => segments.extend(timed.into_iter().map(|part| Segment {
                start: start + part.start,
                end: start + part.end,
                ..part
            })),
            None => segments.push(Segment { start: *start, end: *end, text: heard.text }),
        }
    }
    Ok(segments)
}

struct Piece {
    file: String,
    start: f64,
    end: f64,
}

async fn cut(input: &Input, folder: &Path, seconds: u32) -> Result<Vec<Piece>> {
    FFMPEG
        .run(&input.name, |command| {
            open(command.current_dir(folder), input)
                .args([
                    "-map",
                    "0:a:0",
                    "-ac",
                    "1",
                    "-ar",
                    "16000",
                    "-f",
                    "segment",
                    "-segment_time",
                    &seconds.to_string(),
                ])
                .args(["-segment_list", "pieces.csv", "%05d.wav"])
        })
        .await?;
    let parse = |row: &str| {
        let mut cells = row.split(',');
        Some(Piece {
            file: cells.next()?.into(),
            start: cells.next()?.parse().ok()?,
            end: cells.next()?.parse().ok()?,
        })
    };
    let list = fs::read_to_string(folder.join("pieces.csv")).await.map_err(Error::storage)?;
    Ok(list
        .lines()
        .filter_map(parse)
        .filter(|piece| piece.end - piece.start >= SHORTEST_PIECE_SECONDS)
        .collect())
}
