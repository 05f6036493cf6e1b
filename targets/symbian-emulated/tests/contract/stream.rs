use tinpan_symbian::stream::*;

use crate::{FRAMES_PER_MS, Fixture, KINDS, MONO};
use Call::{Complete, Copied, Opened};

#[derive(Debug, PartialEq)]
enum Call {
    Opened(Result<(), Error>),
    /// With the buffer's level.
    Copied(Result<(), Error>, i16),
    Complete(Result<(), Error>),
}

#[derive(Default)]
struct Log(Vec<Call>);

impl<'b> Callbacks<'b> for Log {
    fn open_complete(&mut self, _: &mut impl OutputStream<'b>, result: Result<(), Error>) {
        self.0.push(Opened(result));
    }

    fn buffer_copied(
        &mut self,
        _: &mut impl OutputStream<'b>,
        result: Result<(), Error>,
        buffer: Buffer<'b>,
    ) {
        self.0.push(Copied(result, buffer.samples().first().copied().unwrap_or(0)));
    }

    fn play_complete(&mut self, _: &mut impl OutputStream<'b>, result: Result<(), Error>) {
        self.0.push(Complete(result));
    }
}

impl Fixture<Log> {
    fn open(underflow: Underflow) -> Self {
        let mut fixture = Self::new(underflow, Log::default());
        fixture.stream.open(MONO);
        assert_eq!(fixture.calls_in(0), [Opened(Ok(()))]);
        fixture
    }

    fn write(&mut self, level: i16, milliseconds: usize) -> Result<(), Error> {
        let buffer = Buffer::new(vec![level; milliseconds * FRAMES_PER_MS].leak());
        self.stream.write(buffer).map_err(|(error, _)| error)
    }

    /// Queues a buffer of 10 ms for each level.
    fn queue(&mut self, levels: &[i16]) {
        levels.iter().for_each(|&level| self.write(level, 10).unwrap());
    }

    fn calls_in(&mut self, milliseconds: usize) -> Vec<Call> {
        self.idle(milliseconds);
        std::mem::take(&mut self.client.0)
    }

    fn calls_of_stop(&mut self) -> Vec<Call> {
        self.stream.stop(&mut self.client);
        std::mem::take(&mut self.client.0)
    }
}

fn buffers(levels: &[i16]) -> Vec<i16> {
    levels.iter().flat_map(|&level| [level; 10 * FRAMES_PER_MS]).collect()
}

#[test]
fn open_completes_asynchronously() {
    let mut fixture = Fixture::new(Underflow::Reported, Log::default());
    fixture.stream.open(MONO);
    assert_eq!(
        (fixture.stream.state(), fixture.write(1, 10)),
        (State::Opening, Err(Error::NOT_READY))
    );
    assert_eq!(fixture.calls_in(5), [Opened(Ok(()))]);
}

#[test]
fn eleven_rates_open_and_any_other_is_not_supported() {
    let listed = [8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 96000];
    for rate_hz in listed.into_iter().chain([0, 4000, 16_001, 18_157, 88_200]) {
        let mut fixture = Fixture::new(Underflow::Reported, Log::default());
        fixture.stream.open(Properties { rate_hz, channels: 2 });
        let expected = if listed.contains(&rate_hz) { Ok(()) } else { Err(Error::NOT_SUPPORTED) };
        assert_eq!(fixture.calls_in(0), [Opened(expected)], "{rate_hz} Hz");
        assert_eq!(fixture.write(1, 1).is_ok(), expected.is_ok());
    }
}

#[test]
fn a_device_refuses_what_it_cannot_play() {
    let phone =
        Capabilities { underflow: Underflow::Reported, max_rate_hz: 48_000, fifo_frames: 0 };
    let mut fixture =
        Fixture { stream: Stream::new(DevSound::new(phone)), ..Fixture::open(KINDS[0]) };
    fixture.stream.open(MONO);
    fixture.run();
    for (rate_hz, channels) in [(64_000, 1), (16_000, 0), (16_000, 3)] {
        let result = fixture.stream.set_audio_properties(Properties { rate_hz, channels });
        assert_eq!(result, Err(Error::NOT_SUPPORTED));
    }
    assert_eq!(fixture.stream.device().properties(), Some(MONO));
}

#[test]
fn properties_set_while_opening_are_checked_by_the_open() {
    let mut fixture = Fixture::new(Underflow::Reported, Log::default());
    fixture.stream.open(MONO);
    assert_eq!(fixture.stream.set_audio_properties(Properties { rate_hz: 5, ..MONO }), Ok(()));
    assert_eq!(fixture.calls_in(0), [Opened(Err(Error::NOT_SUPPORTED))]);
}

#[test]
fn properties_change_only_while_stopped() {
    let (mut fixture, stereo) =
        (Fixture::open(KINDS[0]), Properties { rate_hz: 8000, channels: 2 });
    fixture.queue(&[1]);
    assert_eq!(fixture.stream.set_audio_properties(stereo), Err(Error::NOT_READY));
    fixture.calls_of_stop();
    assert_eq!(fixture.stream.set_audio_properties(stereo), Ok(()));
    assert_eq!(fixture.stream.device().properties(), Some(stereo));
}

#[test]
fn samples_pass_unchanged_at_full_volume_and_scale_below_it() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.stream.set_volume(u32::MAX);
    assert_eq!(fixture.stream.volume(), fixture.stream.max_volume());
    fixture.queue(&[i16::MIN, i16::MAX]);
    fixture.idle(50);
    fixture.stream.set_volume(MAX_VOLUME / 4);
    fixture.queue(&[-4000]);
    fixture.idle(50);
    assert_eq!(fixture.sound(), buffers(&[i16::MIN, i16::MAX, -1000]));
}

#[test]
fn write_queues_a_reference() {
    let (mut fixture, memory) = (Fixture::open(KINDS[0]), vec![1; 100].leak());
    let address = memory.as_ptr();
    fixture.stream.write(Buffer::new(memory)).unwrap();
    assert_eq!(fixture.stream.queued().next().unwrap().samples().as_ptr(), address);
}

#[test]
fn a_full_queue_leaves_with_no_memory() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.queue(&[1; QUEUE_BUFFERS]);
    assert_eq!(fixture.write(1, 10), Err(Error::NO_MEMORY));
}

#[test]
fn buffer_copied_comes_at_the_request_after_the_buffer_is_consumed() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.queue(&[1, 2, 3]);
    // The device holds two buffers, and asks again when the older one has been played.
    assert_eq!(fixture.calls_in(9), [Copied(Ok(()), 1)]);
    assert_eq!(fixture.calls_in(1), [Copied(Ok(()), 2)]);
    assert_eq!(fixture.calls_in(9), []);
    assert_eq!(fixture.calls_in(1), [Copied(Ok(()), 3)]);
    fixture.idle(10);
    assert_eq!(fixture.heard, buffers(&[1, 2, 3]));
}

#[test]
fn long_and_empty_buffers_come_back_once() {
    let mut fixture = Fixture::open(KINDS[0]);
    let milliseconds = 5 * REQUEST_SAMPLES / 2 / FRAMES_PER_MS;
    fixture.write(9, 0).unwrap();
    fixture.write(1, milliseconds).unwrap();
    let expected = [Copied(Ok(()), 0), Copied(Ok(()), 1)];
    assert_eq!(fixture.calls_in(milliseconds), expected);
    assert_eq!(fixture.heard, vec![1; 5 * REQUEST_SAMPLES / 2]);
    assert_eq!(fixture.stream.bytes_played() as usize, 5 * REQUEST_SAMPLES);
}

#[test]
fn a_write_answers_a_request_that_found_the_queue_empty() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.queue(&[1]);
    fixture.idle(5);
    fixture.queue(&[2]);
    fixture.stall(15);
    assert_eq!(fixture.heard, buffers(&[1, 2]));
}

#[test]
fn stop_aborts_each_queued_buffer_then_completes_with_cancel() {
    for kind in KINDS {
        let mut fixture = Fixture::open(kind);
        fixture.queue(&[1, 2, 3]);
        fixture.calls_in(1);
        let aborted = |level| Copied(Err(Error::ABORT), level);
        assert_eq!(fixture.calls_of_stop(), [aborted(2), aborted(3), Complete(Err(Error::CANCEL))]);
        assert_eq!((fixture.calls_in(500), fixture.sound().len()), (vec![], FRAMES_PER_MS));
    }
}

#[test]
fn stop_says_nothing_when_already_stopped() {
    assert_eq!(Fixture::open(KINDS[0]).calls_of_stop(), []);
}

#[test]
fn write_restarts_a_stopped_stream_without_reopening() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.queue(&[1]);
    fixture.calls_of_stop();
    fixture.queue(&[2]);
    assert_eq!(fixture.calls_in(10), [Copied(Ok(()), 2)]);
    assert_eq!(fixture.heard, buffers(&[2]));
}

#[test]
fn a_reported_underflow_with_data_queued_restarts_silently() {
    let mut fixture = Fixture::open(Underflow::Reported);
    fixture.queue(&[1, 2, 3, 4]);
    fixture.calls_in(0);
    fixture.stall(100);
    assert_eq!(fixture.calls_in(10), [2, 3, 4].map(|level| Copied(Ok(()), level)));
    fixture.idle(10);
    assert_eq!(fixture.sound(), buffers(&[1, 2, 3, 4]));
}

#[test]
fn a_reported_underflow_with_nothing_queued_completes_even_at_a_normal_end() {
    let mut fixture = Fixture::open(Underflow::Reported);
    fixture.queue(&[1]);
    assert_eq!(fixture.calls_in(10), [Copied(Ok(()), 1)]);
    assert_eq!(fixture.calls_in(1), [Complete(Err(Error::UNDERFLOW))]);
    assert_eq!(fixture.stream.state(), State::Stopped);
}

#[test]
fn a_timer_reports_an_ignored_underflow_once_the_played_count_stands_still() {
    let mut fixture = Fixture::open(Underflow::Ignored);
    fixture.write(1, 150).unwrap();
    // The count has moved at 100 ms and at 200 ms.
    assert_eq!(fixture.calls_in(299), [Copied(Ok(()), 1)]);
    assert_eq!(fixture.calls_in(1), [Complete(Err(Error::UNDERFLOW))]);
    assert_eq!(fixture.calls_in(500), []);
}

#[test]
fn a_write_cancels_the_timer() {
    let mut fixture = Fixture::open(Underflow::Ignored);
    fixture.queue(&[1]);
    fixture.calls_in(199);
    fixture.queue(&[2]);
    assert_eq!(fixture.calls_in(199), [Copied(Ok(()), 2)]);
}

#[test]
fn keep_open_at_end_suppresses_the_timer() {
    let mut fixture = Fixture::open(Underflow::Ignored);
    fixture.stream.keep_open_at_end().unwrap();
    fixture.queue(&[1]);
    assert_eq!(fixture.calls_in(1000), [Copied(Ok(()), 1)]);
    assert_eq!(fixture.stream.request_stop(), Ok(()));
    assert_eq!(fixture.calls_in(1), [Complete(Err(Error::UNDERFLOW))]);
}

#[test]
fn keep_open_at_end_needs_a_device_that_ignores_underflow() {
    assert_eq!(
        Fixture::open(Underflow::Reported).stream.keep_open_at_end(),
        Err(Error::NOT_SUPPORTED)
    );
}

#[test]
fn request_stop_drains_the_queue_and_write_meanwhile_is_not_ready() {
    let mut fixture = Fixture::open(Underflow::Ignored);
    fixture.stream.keep_open_at_end().unwrap();
    fixture.queue(&[1, 2, 3]);
    fixture.stream.request_stop().unwrap();
    assert_eq!(fixture.write(4, 10), Err(Error::NOT_READY));
    assert_eq!(fixture.calls_in(30), [1, 2, 3].map(|level| Copied(Ok(()), level)));
    assert_eq!(fixture.calls_in(1), [Complete(Err(Error::UNDERFLOW))]);
    assert_eq!((fixture.sound(), fixture.write(4, 10)), (buffers(&[1, 2, 3]), Ok(())));
}

#[test]
fn request_stop_needs_keep_open_at_end_and_a_playing_stream() {
    let mut fixture = Fixture::open(Underflow::Ignored);
    assert_eq!(fixture.stream.request_stop(), Err(Error::NOT_SUPPORTED));
    fixture.stream.keep_open_at_end().unwrap();
    assert_eq!(fixture.stream.request_stop(), Err(Error::NOT_READY));
    fixture.queue(&[1]);
    assert_eq!([(); 2].map(|()| fixture.stream.request_stop()), [Ok(()), Err(Error::NOT_READY)]);
}

#[test]
fn any_other_device_error_flushes_the_queue_with_its_code() {
    let mut fixture = Fixture::open(KINDS[0]);
    fixture.queue(&[1, 2, 3]);
    fixture.calls_in(1);
    fixture.stream.device().fail(Error::DIED);
    let died = Err(Error::DIED);
    assert_eq!(fixture.calls_in(100), [Copied(died, 2), Copied(died, 3), Complete(died)]);
}

#[test]
fn errors_have_symbians_codes_and_names() {
    assert_eq!([0, -10].map(Error::check), [Ok(()), Err(Error::UNDERFLOW)]);
    let names = [-3, -5, -18, -39, -99].map(|code| Error(code).to_string());
    assert_eq!(names, ["KErrCancel", "KErrNotSupported", "KErrNotReady", "KErrAbort", "error -99"]);
}
