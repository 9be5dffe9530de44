//! When a question is next due. FSRS gives the interval, from the whole log of its grades.

use fsrs::{FSRS, MemoryState};
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime, tz::TimeZone};
use rabbithole_wire::Grade;

use crate::{
    error::{Error, Result},
    stamps,
    store::{GradeRow, Tx},
};

/// The chance of recall at which a question comes back.
const RETENTION: f32 = 0.9;
const AFTER_A_MISS: SignedDuration = SignedDuration::from_mins(10);
const MOST_DAYS: f32 = 36_500.0;

/// Works the due time out again, and returns it. A question with no grades is due at once.
pub async fn update(tx: &mut Tx, question_key: i64) -> Result<String> {
    let log = tx.grades(question_key).await?;
    let due_at = stamps::format(replay(&log)?.1);
    tx.set_due(question_key, &due_at, &log).await?;
    Ok(due_at)
}

fn replay(log: &[GradeRow]) -> Result<(Option<MemoryState>, Timestamp)> {
    let (model, mut memory, mut due) = (FSRS::default(), None, Timestamp::now());
    let mut last: Option<ZonedDateTime> = None;
    for GradeRow { grade, at, time_zone, .. } in log {
        let zone =
            time_zone.as_deref().and_then(|name| TimeZone::get(name).ok()).unwrap_or_else(TimeZone::system);
        let now = at.parse::<Timestamp>().map_err(Error::internal)?.to_zoned_datetime(zone);
        let days = last.map_or(0, |last| (now.date() - last.date()).get_days().max(0));
        let states = model.next_states(memory, RETENTION, days as u32).map_err(Error::internal)?;
        let next = match grade {
            Grade::Again => states.again,
            Grade::Hard => states.hard,
            Grade::Good => states.good,
            Grade::Easy => states.easy,
        };
        let later = now.saturating_add((next.interval.round().clamp(1.0, MOST_DAYS) as i64).days());
        due = match grade {
            Grade::Again => now.timestamp() + AFTER_A_MISS,
            _ => later.start_of_day().map_err(Error::internal)?.timestamp(),
        };
        (memory, last) = (Some(next.memory), Some(now));
    }
    Ok((memory, due))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(grade: Grade, at: &str, zone: &str) -> GradeRow {
        GradeRow { id: String::new(), grade, at: at.into(), time_zone: Some(zone.into()) }
    }

    fn assert_memory(log: &[GradeRow], stability: f32, difficulty: f32) {
        let memory = replay(log).unwrap().0.unwrap();
        assert!(
            (memory.stability - stability).abs() < 1e-3 && (memory.difficulty - difficulty).abs() < 1e-3,
            "{memory:?}"
        );
    }

    #[test]
    fn the_published_vectors_of_fsrs_6_hold() {
        use Grade::*;
        let firsts = [
            (Again, 0.212, 6.4133),
            (Hard, 1.2931, 5.112_171),
            (Good, 2.3065, 2.118_104),
            (Easy, 8.2956, 1.0),
        ];
        for (grade, stability, difficulty) in firsts {
            assert_memory(&[given(grade, "2026-01-01T12:00:00Z", "UTC")], stability, difficulty);
        }
        let days = [
            (Again, "01-01"),
            (Good, "01-01"),
            (Good, "01-02"),
            (Good, "01-05"),
            (Good, "01-13"),
            (Good, "02-03"),
        ];
        assert_memory(
            &days.map(|(grade, day)| given(grade, &format!("2026-{day}T12:00:00Z"), "UTC")),
            53.626_91,
            6.357_487,
        );
    }

    #[test]
    fn days_turn_at_the_persons_midnight_and_a_miss_comes_back_in_minutes() {
        let due = |grade, zone| replay(&[given(grade, "2026-03-07T20:00:00Z", zone)]).unwrap().1.to_string();
        assert_eq!(due(Grade::Good, "UTC"), "2026-03-09T00:00:00Z");
        assert_eq!(due(Grade::Good, "Asia/Tokyo"), "2026-03-09T15:00:00Z");
        // The clocks go forward in between.
        assert_eq!(due(Grade::Good, "America/New_York"), "2026-03-09T04:00:00Z");
        assert_eq!(due(Grade::Again, "UTC"), "2026-03-07T20:10:00Z");
    }
}
