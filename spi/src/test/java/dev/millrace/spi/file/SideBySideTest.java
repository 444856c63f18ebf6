package dev.millrace.spi.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SideBySideTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 100).boxed().toList();

  private final SideBySide four = new SideBySide(4, 1);

  @Test
  void asManyAsAllowedAreUnderWayAndTheAnswersKeepTheirOrder() {
    Phaser allUnderWay = new Phaser(4);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    List<Integer> answers =
        four.map(
            NUMBERS,
            number -> {
              threads.add(Thread.currentThread());
              allUnderWay.arriveAndAwaitAdvance();
              return number;
            });
    assertThat(answers).isEqualTo(NUMBERS);
    assertThat(threads).hasSize(4);
  }

  @Test
  void firstFailureInOrderIsThrownAndNoMoreStart() {
    Phaser allUnderWay = new Phaser(4);
    Set<Integer> started = ConcurrentHashMap.newKeySet();
    assertThatThrownBy(() ->
            four.forEach(
                NUMBERS,
                number -> {
                  started.add(number);
                  allUnderWay.arriveAndAwaitAdvance();
                  if (number >= 8) {
                    throw new IllegalStateException("at " + number);
                  }
                }))
        .hasMessage("at 8");
    assertThat(started).containsExactlyInAnyOrderElementsOf(NUMBERS.subList(0, 12));
  }

  @Test
  void folderComesAfterAllThatIsInsideIt() {
    List<String> paths =
        NUMBERS.stream().map(number -> number / 5 + "/x".repeat(number % 5)).toList();
    Queue<String> done = new ConcurrentLinkedQueue<>();
    four.insideFirst(paths, path -> path, done::add);
    assertThat(done).containsExactlyInAnyOrderElementsOf(paths);
    assertThat(done.stream().map(path -> -path.split("/", -1).length).toList()).isSorted();
  }

  @Test
  void whatHoldsNothingGoesFirstAndInOrderOfPath() {
    List<String> done = new ArrayList<>();
    SideBySide.ONE_AT_A_TIME.insideFirst(List.of("b", "b/c/d", "z", "a"), path -> path, done::add);
    assertThat(done).containsExactly("a", "b/c/d", "z", "b");
  }
}
