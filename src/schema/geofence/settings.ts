import { Field, Float, InputType, Int } from 'type-graphql';
import { SETTINGS } from '../../engine/geofence/settings.js';

/** Its values are `GivenSettings`. */
@InputType('GeofenceSettings', {
  description:
    "How fences are learned and visits found. A field left out takes the organisation's value, else the default.",
})
export class GeofenceSettingsInput {}

for (const [name, { whole, standard, most, description }] of Object.entries(SETTINGS)) {
  Field(() => (whole ? Int : Float), {
    nullable: true,
    description: `${description} Above zero and at most ${most}; ${standard} by default.`,
  })(GeofenceSettingsInput.prototype, name);
}
