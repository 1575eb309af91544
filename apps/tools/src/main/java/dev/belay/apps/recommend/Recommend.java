package dev.belay.apps.recommend;

import static java.util.stream.Collectors.toSet;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Scope;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Collaborative filtering: a whole numeric algorithm on the device, with no kernel of its own. See {@link Model}. */
@Command(
    name = "recommend",
    description = {
      "Learns to predict ratings by matrix factorisation, holding out a tenth of them as a test set.",
      "Prints the root mean squared error on that set, and recommendations for the first few users."
    },
    footer = {
      "",
      "The table may use tabs, commas or semicolons, and decimal points or commas. A header that names the columns"
          + " (user, item and rating) is optional."
    })
public final class Recommend implements Program {
  private static final int STEPS_PER_NOTE = 10;
  private static final int USERS_SHOWN = 3;
  private static final int ITEMS_SHOWN = 5;

  @Parameters(
      paramLabel = "RATINGS",
      converter = Converters.FileName.class,
      description = "A table of user,item,rating rows.")
  private Path file;

  @Option(
      names = "--steps",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "Passes over the training ratings (default: ${DEFAULT-VALUE}).")
  private int steps = 50;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of the test split and the initial weights (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Override
  public boolean run(Device device, Console console) {
    Source source = new Source(file, console::warning);
    Ratings ratings = source.readWith(RatingTable::read);
    int users = ratings.users().size();
    int items = ratings.items().size();

    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      long start = System.nanoTime();
      Ratings.Split split = ratings.split(scope, seed);
      long heldOut = split.test().entryCount();
      console.note("ratings: %d by %d users of %d items, %d held out", ratings.all().size(), users, items, heldOut);
      Model model = new Model(scope, split.training(), seed);
      train(model, console);
      double error = model.errorOn(split.test());
      if (!Double.isFinite(error)) {
        throw source.error("the ratings are so large that their sum overflows; scale them down");
      }
      console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
      console.note("for comparison, always predicting the mean gives %.4f", model.errorOfMeanOn(split.test()));

      console.result("test rmse: %.4f", error);
      for (int user = 0; user < Math.min(users, USERS_SHOWN); user++) {
        printRecommendations(model, ratings, user, console);
      }
    }
    return true;
  }

  private void train(Model model, Console console) {
    for (long step = 1; step <= steps; step++) {
      model.train();
      if (step % STEPS_PER_NOTE == 0 || step == steps) {
        console.note("step %d of %d: training error %.4f", step, steps, model.trainingError());
      }
    }
  }

  private static void printRecommendations(Model model, Ratings ratings, int user, Console console) {
    Set<Integer> rated =
        ratings.all().stream().filter(rating -> rating.user() == user).map(Rating::item).collect(toSet());
    for (Rating rating : model.recommend(user, rated, ITEMS_SHOWN)) {
      console.result(
          "user %s may like item %s: predicted rating %.2f",
          ratings.users().get(user), ratings.items().get(rating.item()), rating.value());
    }
  }
}
