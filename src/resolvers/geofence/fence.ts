import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { checkCoordinates } from '../../engine/geofence/coordinates.js';
import { after } from '../../engine/maybe-async.js';
import { fenceAt, fencesAround } from '../../loaders/geofence/fences.js';
import { GeofenceArgs, GeofencesAtArgs, PointArgs, SampleArgs } from '../../schema/geofence/arguments.js';
import { FenceEvidence, Geofence, SamplePing } from '../../schema/geofence/fence.js';
import { viewAt, type Context } from '../context.js';
import { Terms } from '../terms.js';
import { FenceAnswer, questionOf } from './fence-answer.js';

@Resolver(() => Geofence)
export class FenceResolver {
  @Query(() => Geofence, {
    description: "A location's fence: the one drawn, or else one learned from where trucks stop.",
  })
  @Terms({ scopes: ['GEOFENCE_READ'] })
  geofence(@Args(() => GeofenceArgs) args: GeofenceArgs, @Ctx() context: Context) {
    return after(viewAt(context, args.knownAt), (view) => {
      const question = questionOf(view, args.at, args.settings);
      return after(fenceAt(view, args.location, question), (fence) => new FenceAnswer(view, question, fence));
    });
  }

  @Query(() => [Geofence], { description: 'The learned and drawn fences that contain a point, by location.' })
  @Terms({ scopes: ['GEOFENCE_READ'] })
  geofencesAt(@Args(() => GeofencesAtArgs) args: GeofencesAtArgs, @Ctx() context: Context) {
    checkCoordinates(args.latitude, args.longitude);
    return after(viewAt(context, args.knownAt), (view) => {
      const question = questionOf(view, args.at);
      return after(fencesAround(view, args, question), (fences) =>
        fences.map((fence) => new FenceAnswer(view, question, fence)),
      );
    });
  }

  @FieldResolver(() => Boolean, {
    nullable: true,
    description: 'Whether the fence contains a point; null with no fence.',
  })
  contains(@Root() { fence }: FenceAnswer, @Args(() => PointArgs) { latitude, longitude }: PointArgs) {
    checkCoordinates(latitude, longitude);
    return fence.outline?.contains(latitude, longitude);
  }

  @FieldResolver()
  attributes(@Root() { view, location }: FenceAnswer) {
    return view.attributes('LOCATION', location);
  }
}

@Resolver(() => FenceEvidence)
export class EvidenceResolver {
  @FieldResolver(() => [SamplePing], {
    description: 'Some of the pings, evenly spread. Needs the scope EVENTS_READ.',
  })
  @Terms({ scopes: ['EVENTS_READ'] })
  sample(@Root() { of }: { of: FenceAnswer }, @Args(() => SampleArgs) { first }: SampleArgs) {
    return after(
      fenceAt(of.view, of.location, { ...of.question, sampleSize: first }),
      ({ sample }) => sample,
    );
  }
}
