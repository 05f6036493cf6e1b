use tinpan::{Audio, Hertz, Sound};
use tinpan_symbian::include_sound;
use tinpan_symbian::mixer::{Arm9, Mono};
use tinpan_symbian::player::*;
use tinpan_symbian::stream::*;

use crate::{Fixture, KINDS, MONO};

/// Numbers its frames, so that any that is lost or repeated shows.
struct Ramp(usize);

fn level(frame: usize) -> i16 {
    (frame % 30_000 + 1) as i16
}

impl Source for Ramp {
    fn properties(&self) -> Properties {
        MONO
    }

    fn fill(&mut self, samples: &mut [i16]) {
        for sample in samples {
            (*sample, self.0) = (level(self.0), self.0 + 1);
        }
    }
}

fn started<S: Source>(kind: Underflow, source: S) -> Fixture<Player<'static, S>> {
    let mut fixture = Fixture::new(kind, Player::new(source, vec![0; 4096].leak(), BUFFER_FRAMES));
    fixture.client.start(&mut fixture.stream);
    fixture
}

fn is_whole(sound: &[i16]) -> bool {
    sound.iter().enumerate().all(|(frame, &sample)| sample == level(frame))
}

#[test]
fn it_refills_in_buffer_copied_with_no_gap() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        fixture.idle(1000);
        assert!(is_whole(&fixture.heard));
        assert_eq!((fixture.client.underruns(), fixture.client.buffer_frames()), (0, 512));
    }
}

#[test]
fn an_underflow_restarts_it_with_a_doubled_buffer_and_loses_nothing() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        for (underruns, frames) in [(1, 1024), (2, 2048), (3, 4096), (4, 4096)] {
            fixture.idle(300);
            fixture.stall(600);
            fixture.idle(1);
            assert_ne!(fixture.heard.last(), Some(&0), "{kind:?}: it restarts at once");
            assert_eq!(
                (fixture.client.underruns(), fixture.client.buffer_frames()),
                (underruns, frames)
            );
        }
        assert!(is_whole(&fixture.sound()), "{kind:?}");
    }
}

#[test]
fn the_buffer_shrinks_back_once_steady() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        for _ in 0..2 {
            fixture.idle(100);
            fixture.stall(300);
        }
        let restart = fixture.heard.len();
        let sizes = [(); 4].map(|()| {
            fixture.idle(3000);
            fixture.client.buffer_frames()
        });
        assert_eq!((sizes, fixture.client.underruns()), ([2048, 1024, 512, 512], 2), "{kind:?}");
        assert!(!fixture.heard[restart..].contains(&0) && is_whole(&fixture.sound()));
    }
}

#[test]
fn it_notices_a_restart_that_the_stream_kept_silent_about() {
    let mut fixture = started(Underflow::Reported, Ramp(0));
    fixture.idle(100);
    // The device runs dry just after the player has looked at its count.
    fixture.stall(28);
    fixture.stream.device().fail(Error::UNDERFLOW);
    fixture.idle(500);
    assert_eq!((fixture.client.underruns(), fixture.client.buffer_frames()), (1, 1024));
    fixture.stall(300);
    fixture.idle(500);
    assert_eq!(fixture.client.underruns(), 2);
}

#[test]
fn a_deliberate_stop_does_not_restart_it_but_start_does() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        fixture.idle(100);
        fixture.stream.stop(&mut fixture.client);
        fixture.idle(500);
        assert_eq!((fixture.client.status(), fixture.sound().len()), (Status::Stopped, 1600));
        fixture.client.start(&mut fixture.stream);
        fixture.idle(100);
        assert_eq!((fixture.client.underruns(), fixture.sound().len()), (0, 3200));
    }
}

#[test]
fn it_shuts_down_from_play_complete_with_everything_played() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        fixture.idle(100);
        fixture.client.finish(&mut fixture.stream);
        fixture.idle(40);
        assert_eq!(fixture.client.status(), Status::Finishing);
        fixture.idle(40);
        assert_eq!(
            (fixture.client.status(), fixture.stream.state()),
            (Status::Stopped, State::Stopped)
        );
        assert_eq!(
            (fixture.sound().len(), fixture.client.underruns()),
            (fixture.client.source().0, 0)
        );
    }
}

#[test]
fn a_start_while_finishing_waits_for_the_stream() {
    for kind in KINDS {
        let mut fixture = started(kind, Ramp(0));
        fixture.idle(100);
        fixture.client.finish(&mut fixture.stream);
        fixture.client.start(&mut fixture.stream);
        fixture.idle(200);
        assert_eq!((fixture.client.status(), fixture.client.underruns()), (Status::Playing, 0));
        assert!(is_whole(&fixture.sound()));
    }
}

#[test]
fn a_finish_while_opening_plays_nothing() {
    let mut fixture = started(KINDS[0], Ramp(0));
    fixture.client.finish(&mut fixture.stream);
    fixture.idle(100);
    assert_eq!((fixture.client.status(), fixture.sound()), (Status::Stopped, vec![]));
}

#[test]
fn failures_are_kept_and_not_retried() {
    let mut fixture =
        started(KINDS[0], Audio::<_, 1>::new(Arm9::<Mono>::new(), Hertz::new(18_157)));
    fixture.idle(10);
    assert_eq!(fixture.client.status(), Status::Failed(Error::NOT_SUPPORTED));

    let mut fixture = started(KINDS[0], Ramp(0));
    fixture.idle(100);
    fixture.stream.device().fail(Error::DIED);
    fixture.idle(100);
    assert_eq!(
        (fixture.client.status(), fixture.sound().len()),
        (Status::Failed(Error::DIED), 1600)
    );
}

#[test]
fn three_presses_are_three_sounds_in_the_running_stream() {
    static JUMP: Sound = include_sound!("../../assets/jump.wav");
    let audio = || Audio::<_, 4>::new(Arm9::<Mono>::new(), Hertz::new(16_000));
    let (mut fixture, mut alone, mut expected) =
        (started(KINDS[0], audio()), audio(), vec![0; 16_000]);
    // Each joins the next buffer that is mixed, while the one before still sounds.
    for _ in 0..3 {
        fixture.idle(40);
        fixture.client.source().play(&JUMP);
    }
    fixture.idle(880);
    let starts = [1536, 2048, 2560, 16_000];
    for run in starts.windows(2) {
        alone.play(&JUMP);
        alone.render(&mut expected[run[0]..run[1]]);
    }
    assert!(expected[2560..].iter().any(|&sample| sample != 0));
    assert!(fixture.heard == expected);
}
